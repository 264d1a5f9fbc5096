"""An old snapshot plus the changes equals a fresh snapshot."""

from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.queries.sheets import changes

MARKS = ("reviewed", "covers", "tags", "cleared", "verdict", "corrected_label", "comments")
edits = st.one_of(
    st.fixed_dictionaries(
        {"category": st.integers(0, 9), "value": st.sampled_from([True, False, None])}
    ),
    st.fixed_dictionaries({"verdict": st.sampled_from([None, "ok", "ambiguous", "no_class_fits"])}),
    st.just({"verdict": "mislabeled", "corrected_label": "wolf"}),
    st.fixed_dictionaries({"reviewed": st.booleans(), "undo": st.booleans()}),
    st.fixed_dictionaries({"comment": st.text(max_size=5), "comment_id": st.sampled_from("ab")}),
)
batches = st.lists(st.tuples(st.integers(0, 3), edits), min_size=1, max_size=6)
steps = st.lists(
    st.tuples(st.booleans(), st.sampled_from(["category", "merge", "split", "archive"]) | batches),
    min_size=1,
    max_size=6,
)


def comparable(row):
    return {name: row[name] for name in MARKS} | {"comments": {c["id"]: c for c in row["comments"]}}


def snapshot(sheet):
    answer = sheet.rest.get(f"{sheet.path}rows/")
    return answer["revision"], {row["example"]: comparable(row) for row in answer["results"]}


def replay(row, change):
    if "category" in change:
        for name, value in (("tags", True), ("cleared", False)):
            others = set(row[name]) - {change["category"]}
            row[name] = sorted(
                others | ({change["category"]} if change["value"] is value else set())
            )
    elif "comment" in change:
        key = change["comment_id"]
        comment = {
            "id": key,
            "author": change["author"],
            "text": change["comment"],
            "reply_to": change["reply_to"],
        }
        row["comments"] = {k: c for k, c in (row["comments"] | {key: comment}).items() if c["text"]}
    else:
        row.update({name: change[name] for name in MARKS if name in change})


class Team:
    """Two people who turn generated steps into requests."""

    def __init__(self, *people):
        self.people, self.numbers = people, count()
        self.categories = [people[0].category("First")]

    def take(self, who, step):
        sheet = self.people[who]
        if isinstance(step, list):
            sheet.edit(*(self.complete(who, number, edit) for number, edit in step))
        elif step == "category" or len(self.categories) < 2:
            self.categories.append(sheet.category(f"Category {next(self.numbers)}"))
        elif step == "merge":
            sheet.rest.post(f"categories/{self.categories.pop()}/merge/", into=self.categories[-1])
        elif step == "archive":
            sheet.rest.patch(f"categories/{self.categories.pop()}/", archived=True)
        elif tagged := sheet.ids(category=self.categories[0]):
            body = {"name": f"Part {next(self.numbers)}", "sheet": sheet.id, "examples": tagged[:1]}
            part = sheet.rest.post(f"categories/{self.categories[0]}/split/", **body)
            self.categories.append(part["id"])

    def complete(self, who, number, edit):
        edit = edit | {"example": f"ex-{number:05d}"}
        if "category" in edit:
            edit["category"] = self.categories[edit["category"] % len(self.categories)]
        if "comment" in edit:
            edit["comment_id"] += str(who)
        return edit


def test_a_snapshot_plus_the_changes_is_a_fresh_snapshot(sheet, annotator):
    team = Team(sheet, sheet.as_seen_by(annotator))

    @settings(max_examples=60)
    @given(steps)
    def check(taken):
        revision, by_log = snapshot(sheet)
        _, by_rows = snapshot(sheet)
        for who, step in taken:
            team.take(who, step)
        feed = sheet.rest.get(f"{sheet.path}changes/", since=revision)
        for change in feed["changes"]:
            if change["example"]:
                replay(by_log[change["example"]], change)
        by_rows |= {row["example"]: comparable(row) for row in feed["rows"]}
        assert (feed["revision"], by_log) == (feed["revision"], by_rows) == snapshot(sheet)

    check()


def test_a_long_log_comes_in_whole_revisions(sheet):
    since = sheet.rest.get(sheet.path)["revision"]
    for _ in range(2):
        sheet.edit(
            *[{"example": "ex-00001", "comment": "Again"}] * (changes.CHANGES_PER_RESPONSE + 1)
        )
    first = sheet.rest.get(f"{sheet.path}changes/", since=since)
    rest = sheet.rest.get(f"{sheet.path}changes/", since=first["revision"])
    assert (first["more"], rest["more"]) == (True, False)
    assert len(first["changes"]) == len(rest["changes"]) == changes.CHANGES_PER_RESPONSE + 1
