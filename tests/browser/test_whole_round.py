"""Two people do a round on Fashion-MNIST, from the README's command to a signed-off report.

They tag by the picture that is on their screen, so the counts are right only if every key acted on
that picture, in whichever view.
"""

import csv
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.test_story import invite_and_join
from tests.support import files
from tests.support.pages import SheetPage
from tests.support.rest import Sheet

# By key.
CATEGORIES = {
    "1": ("Tops", {"T-shirt/top", "Shirt", "Pullover", "Coat"}),
    "2": ("Shoes", {"Sandal", "Sneaker", "Ankle boot"}),
}


def example_on_screen(person):
    picture = person.page.locator("#focus:visible .subject img, #example img").first
    return parse_qs(urlsplit(picture.get_attribute("src")).query)["example"][0]


def tag_and_move_on(person, labels):
    example, heading = example_on_screen(person), person.page.locator("#example h2")
    row = heading.inner_text()
    person.press(*(key for key, (_, classes) in CATEGORIES.items() if labels[example] in classes))
    person.press("Enter")
    expect(heading).not_to_have_text(row)
    return example


def test_two_people_do_a_round_and_switch_views(eyeball, browse, real_data):
    folder = real_data / "fashion-mnist"
    with (folder / "v1_dev.csv").open(encoding="utf-8") as file:
        labels = {row["id"]: row["label"] for row in csv.DictReader(file)}
    server = eyeball.serve(str(folder / "v1_dev.csv"), "--media", str(folder / "images.zip"))
    owner = SheetPage(browse(server.link))
    rest = Sheet(eyeball.rest(), 1)
    for name, _ in CATEGORIES.values():
        rest.category(name)
    teammate = invite_and_join(owner, browse)
    owner.page.get_by_role("link", name="Sheet").click()
    owner.ready()
    owner.press("Control+End", "Control+Home", *["ArrowDown"] * 50)
    owner.is_on_row(51)

    done = []
    for turn in range(45):
        for person, changes_view_every in ((owner, 4), (teammate, 7)):
            if turn % changes_view_every == 1:
                person.press("v")
                person.ready()
            done.append(tag_and_move_on(person, labels))
    assert len(set(done)) == 90

    # The teammate leaves, and the rows that were kept for them go to the owner.
    teammate.saved()
    teammate.page.get_by_role("link", name="Findings").click()
    done += [tag_and_move_on(owner, labels) for _ in range(9)]
    last = example_on_screen(owner)
    owner.press(*(key for key, (_, classes) in CATEGORIES.items() if labels[last] in classes))
    owner.press("Enter")
    expect(owner.page.locator("#reviewed")).to_contain_text("100")
    owner.saved()

    rows = files.from_csv(rest.export())
    assert sorted([*done, last]) == sorted(row["id"] for row in rows)
    counts = {}
    for name, classes in CATEGORIES.values():
        assert [row[name] for row in rows] == [str(int(row["label"] in classes)) for row in rows]
        counts[name] = sum(row["label"] in classes for row in rows)
    expect(teammate.page.locator("#live")).to_contain_text(f"{counts['Tops']} of 100")

    owner.page.get_by_role("link", name="Review", exact=True).click()
    owner.page.get_by_label("What was decided").fill("Collect more tops.")
    owner.page.get_by_role("button", name="Sign off").dblclick()
    expect(owner.page.get_by_role("heading", name="Signed off by admin")).to_be_visible()

    teammate.page.reload()
    teammate.page.get_by_text("Share report").click()
    with teammate.page.expect_download() as download:
        teammate.page.get_by_text("One HTML file").click()
    report = re.sub(r"<[^>]+>", " ", download.value.path().read_text(encoding="utf-8"))
    for words in ("Collect more tops.", "19.8%", *(f"{n} of 100" for n in counts.values())):
        assert words in report
