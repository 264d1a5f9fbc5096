"""The sheet's latencies in Chromium: python -m tests.benchmarks.browser"""

import statistics
import sys
import tempfile
import time

from tests.benchmarks.harness import Results, predictions
from tests.support import files, services
from tests.support.pages import SheetPage
from tests.support.server import Installation

# `shown(condition)` resolves to the time when the first frame that meets the condition is painted.
WATCH = """window.shown = (holds) => new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => {
    if (!holds()) return look();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
    port2.postMessage(0);
  });
  look();
});
addEventListener("keydown", ({ timeStamp }) => {
  window.pressed = performance.timeOrigin + timeStamp;
}, true);
window.painted = shown(() => document.querySelector(".ag-cell .box"));"""
SCROLL = """async () => {
  const scroller = [...document.querySelectorAll("#grid *")].find((each) =>
    each.scrollHeight > 1e6 && ["auto", "scroll"].includes(getComputedStyle(each).overflowY));
  const frames = [];
  for (let last = performance.now(); frames.length < 240; ) {
    scroller.scrollTop += frames.length % 60 ? 60 : 1e6;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def text_of(selector):
    return f"(document.querySelector({selector!r})?.textContent ?? '')"


def key_delay_ms(actor, key, watcher, condition):
    """Return the time from the actor's key press until the watcher's page meets the condition."""
    watcher.page.evaluate(f"() => {{ window.waiting = shown(() => {condition}); }}")
    actor.press(key)
    return watcher.page.evaluate("waiting") - actor.page.evaluate("pressed")


def measure(results, name, sheet, open_page):
    category, *_ = [sheet.category(f"Category {n}") for n in range(6)]
    admin = open_page(sheet, "admin")
    paints = []
    for _ in range(7):
        admin.reload()
        paints.append(admin.page.evaluate("async () => await painted - performance.timeOrigin"))

    def box(row):
        return text_of(f'[row-index="{row}"] [col-id="category.{category}"] .box')

    ticks, next_rows, totals, teammate_delays = [], [], [], []
    for row in range(30):
        ticks.append(key_delay_ms(admin, "1", admin, f"{box(row)} == '✓'"))
        time.sleep(0.2)
        total_text = text_of(f'.total[col-id="category.{category}"]')
        admin.page.evaluate(
            f"() => {{ window.total = shown(() => {total_text}.endsWith(' of {row + 1}')); }}"
        )
        loaded = "[...document.querySelectorAll('#example img')].every((image) => image.complete)"
        next_rows.append(
            key_delay_ms(
                admin, "Enter", admin, f"{text_of('#example h2')} == 'Row {row + 2}' && {loaded}"
            )
        )
        totals.append(admin.page.evaluate("async () => await total - pressed"))

    teammate = open_page(sheet, "teammate")
    for person in (admin, teammate):
        person.press("Control+Home")
    for row in range(10):
        time.sleep(0.13 * row)
        teammate_delays.append(key_delay_ms(admin, "1", teammate, f"{box(row)} == ''"))
        admin.press("ArrowDown")

    for label, times, target in (
        ("first grid paint, warm", paints, 550),
        ("key to tick", ticks, 20),
        ("Enter to the next example", next_rows, 30),
        ("Enter to updated totals", totals, 500),
        ("an edit seen by a teammate", teammate_delays, 1000),
    ):
        results.add(f"{name}: {label}", statistics.median(times), "ms", target)
    teammate.page.context.close()
    return admin


def main():
    results = Results()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Installation(scratch) as eyeball,
        services.chromium() as browser,
    ):
        rest = eyeball.serve().rest()
        eyeball.rest("teammate")

        def open_page(sheet, username):
            if username != "admin":
                rest.post(f"projects/{sheet.project}/members/", username=username, role="annotator")
            page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
            page.add_init_script(WATCH)
            page.goto(eyeball.sign_in_link(username))
            page.goto(f"{eyeball.address}/sheets/{sheet.id}/")
            return SheetPage(page)

        photos = {
            f"{n}.jpg": files.image((1024, 768), (n, 120, 200 - n), "JPEG") for n in range(200)
        }
        content = files.predictions(400, 150, text=lambda n: "", image=lambda n: f"{n % 200}.jpg")
        measure(
            results, "Photos", rest.sheet(content, media=files.zipped(photos)), open_page
        ).page.context.close()

        content = predictions(1_000_000).to_csv(index=False).encode()
        grid = measure(results, "100,000 texts", rest.sheet(content, eyeball="all"), open_page)
        grid.page.click("#scope-all")
        frames = grid.page.evaluate(SCROLL)
        results.add(
            "100,000 texts: a frame of scrolling, median", statistics.median(frames), "ms", 20
        )
        results.add(
            "100,000 texts: a frame of scrolling, 95th centile",
            statistics.quantiles(frames, n=20)[-1],
            "ms",
        )
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
