"""Every page, read and command on each shape: python -m tests.benchmarks.everything [SHAPE ...]

--postgres uses PostgreSQL. A read is timed after any worker that it needs has finished.
"""

import itertools
import os
import sys
import tempfile
from contextlib import ExitStack

import django
import httpx
from django.urls import reverse

from tests.benchmarks.harness import median_ms, seconds, timed
from tests.benchmarks.shapes import SHAPES
from tests.support import services
from tests.support.rest import wait_for
from tests.support.server import Installation, submit
from tests.support.urls import URLS

READ_MS = 200
# They answer with a whole file, or once only.
UNBOUNDED = ("api:export", "api:run-export", "api:schema")
ONCE = ("link", "invitation", "reset")


def reads(rest, sheet, earlier, has_media):
    """The address of everything that answers GET, and of the dearest filters."""
    audit, trial = rest.audit(sheet.run, "blackbox"), rest.post(f"runs/{sheet.run}/trials/")["id"]
    project, run = sheet.project, sheet.run
    category = rest.get(f"projects/{project}/categories/")["results"][0]["id"]
    arguments = {
        None: [],
        "two_runs": [earlier, run],
        "sheet_page": [sheet.id, "html"],
        **{
            name: [each]
            for name, each in (
                ("open_audit", audit),
                ("failed_audit", audit),
                ("errors_only", run),
                ("job", 1),
            )
        },
    }
    for name, each in {"project": project, "run": run, "sheet": sheet.id, "audit": audit}.items():
        arguments |= {name: [each], f"{name}_file": [each, "csv"]}
    arguments["trial"] = [trial]
    query = f"?example={sheet.ids()[0]}&label=class 1&position=0"
    needs = ("api:history", "api:references", "api:media", "api:audit-media", "api:trial-media")
    found = {
        name: reverse(name, args=arguments[target]) + query * (name in needs)
        for name, (target, methods) in URLS.items()
        if "GET" in methods and target not in ONCE and (has_media or "media" not in name)
    }
    found["api:export"] += "?scope=all"
    found["api:what-if"] += f"?category={category}&category={category + 1}"
    for wanted in (
        "search=late&ordering=inputs.text",
        f"category={category}",
        "reviewed=false",
        "ordering=comments",
        "ordering=suspect",
        f"ordering=like.{category}",
        f"against={earlier}&other_right=true",
    ):
        found[f"rows?{wanted}"] = f"{found['api:rows']}?scope=all&{wanted}"
    found["order?scope=all"] = f"{found['api:order']}?scope=all"
    return found


def time_read(browser, url):
    """The first answer, with the wait for a worker, and the median of later ones."""

    def ready():
        answer = browser.get(url)
        assert answer.status_code < 400, (url, answer.text[:300])
        return answer.status_code != 202 and b"Working out the figures" not in answer.content

    return 1000 * seconds(lambda: wait_for(ready, 300)), median_ms(lambda _: browser.get(url), 3)


def writes(rest, sheet):
    example, numbers = sheet.ids()[0], itertools.count()
    cause = sheet.category("Timed")

    def flip():
        sheet.tag([example], cause, bool(next(numbers) % 2))

    return {
        "save and report": lambda: (flip(), sheet.report()),
        "save a tag": flip,
        "new category": lambda: sheet.category(f"New {next(numbers)}"),
        "draw": lambda: rest.post(f"{sheet.path}draw/", size=len(sheet.ids()) + 1),
        "sign off and reopen": lambda: (
            rest.post(f"{sheet.path}sign-off/", note="Timed"),
            rest.http.delete(f"{sheet.path}sign-off/").raise_for_status(),
        ),
    }


def measure(shape, database):
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, EYEBALL_DATABASE_URL=database) as eyeball,
        httpx.Client(trust_env=False, follow_redirects=True, timeout=300) as browser,
    ):
        rest = eyeball.serve().rest()
        submit(browser, eyeball.link)
        sheet, earlier = shape.build(rest)
        for name, path in reads(rest, sheet, earlier, shape.photos).items():
            yield name, *time_read(browser, eyeball.address + path), name not in UNBOUNDED
        for name, write in writes(rest, sheet).items():
            yield name, 1000 * seconds(write), median_ms(lambda _, write=write: write(), 3), False
        for command in (
            "--help",
            "report",
            "compare",
            "export out.csv",
            "backup all.zip",
            "status",
        ):
            took, finished = timed(eyeball.run, *command.split())
            assert not finished.stderr, finished.stderr
            yield f"eyeball {command}", 1000 * took, 1000 * took, False


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    missed = False
    with ExitStack() as stack:
        postgres = "--postgres" in sys.argv and stack.enter_context(services.postgres())
        for name in [each for each in sys.argv[1:] if each != "--postgres"] or SHAPES:
            print(f"\n{name:<46}first, ms  later, ms")
            database = postgres.new_database() if postgres else ""
            for what, first, later, is_bounded in measure(SHAPES[name], database):
                missed |= (is_slow := is_bounded and later > READ_MS)
                print(f"{what:<46}{first:>9.0f}{later:>11.0f}{'  MISSED' * is_slow}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
