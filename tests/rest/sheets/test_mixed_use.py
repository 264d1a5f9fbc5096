"""Several members use every feature of a sheet in a seeded random order.

After each step, every cell must equal the model of what they meant, and every report a count by
hand. To try more orders, set TEST_SEEDS to how many.
"""

import os
import random
from itertools import count

import pytest

from tests.support import files
from tests.support.team_model import Row, TeamModel, count_by_hand

EXAMPLES, ERRORS, RUNS, STEPS = 16, 7, 3, 70
# How often each step is taken.
WEIGHTS = {
    "tag": 6, "paste": 3, "review": 5, "judge": 2, "new_category": 2, "merge": 2, "split": 2,
    "go_offline": 2, "come_back": 1, "import_run": 1, "ask_for_opinions": 2, "give_opinions": 2,
    "export": 2, "bring_back": 2, "sign_off": 1, "reopen": 2, "withdraw_while_offline": 2,
}  # fmt: skip


class Member:
    def __init__(self, rest):
        self.rest, self.name = rest, rest.user.username
        # While offline: the categories that their tab last heard of, and their unsent batches.
        self.stale_categories, self.outbox = None, []
        self.exported = None
        self.owes = {}


class Team:
    """Each step returns None if it does not apply just now."""

    def __init__(self, seed, owner, project, members, viewer):
        self.random, self.model, self.numbers = random.Random(seed), TeamModel(), count()
        self.owner, self.project, self.viewer = owner, project, viewer
        self.members, self.sheets = [Member(each) for each in members], []
        self.import_run()
        self.new_category()
        self.new_category()

    def import_run(self):
        if len(self.sheets) == RUNS:
            return None
        wrong = self.random.sample(range(ERRORS + 2), ERRORS)
        right, mistaken = files.examples(EXAMPLES, 0), files.examples(EXAMPLES, EXAMPLES)
        rows = [(mistaken if n in wrong else right)[n] for n in range(EXAMPLES)]
        name = f"v{len(self.sheets)}"
        self.sheets.append(sheet := self.owner.sheet(files.to_csv(rows), self.project, name=name))
        self.model.sheets[sheet.id] = {rows[n]["id"]: Row() for n in sorted(wrong)}
        return sheet.id

    def new_category(self):
        if len(self.model.categories) > 3:
            return None
        self.model.categories.append(self.sheets[0].category(f"Kind {next(self.numbers)}"))
        return self.model.categories[-1]

    def tag(self):
        return self._edit(1, lambda known: [self._cell(self.random.choice(known))])

    def paste(self):
        return self._edit(4, lambda known: [self._cell(each) for each in known[:2]])

    def review(self):
        reviewed = self.random.random() < 0.85
        return self._edit(3, lambda known: [{"reviewed": reviewed, "covers": list(known)}])

    def judge(self):
        verdicts = ["mislabeled", "ambiguous", None]
        return self._edit(1, lambda _: [{"verdict": self.random.choice(verdicts)}])

    def merge(self):
        if len(self.model.categories) < 2:
            return None
        source, target = self.random.sample(self.model.categories, 2)
        widened = self.random.random() < 0.4
        self.owner.post(f"categories/{source}/merge/", into=target, widened=widened)
        self.model.merge(source, target, widened)
        return source, target, widened

    def split(self):
        sheet, source = self.random.choice(self.sheets), self.random.choice(self.model.categories)
        tagged = [key for key, row in self.model.sheets[sheet.id].items() if source in row.ticks]
        if not tagged or sheet.id in self.model.frozen:
            return None
        moved = self.random.sample(tagged, self.random.randint(1, len(tagged)))
        body = {"name": f"Part {next(self.numbers)}", "sheet": sheet.id, "examples": moved}
        part = self.owner.post(f"categories/{source}/split/", **body)["id"]
        self.model.split(source, part, sheet.id, moved)
        return source, part, body

    def go_offline(self):
        if member := self._member(lambda each: not each.stale_categories and not each.owes):
            member.stale_categories = list(self.model.categories)
        return member and member.name

    def come_back(self):
        if not (member := self._member(lambda each: each.stale_categories)):
            return None
        batches, member.outbox, member.stale_categories = member.outbox, [], None
        saved = [batch for batch in batches if self._send(member, *batch)]
        # The answer to the first was lost, so the browser sends it again.
        for sheet, edits, key in saved[:1]:
            sheet.as_seen_by(member.rest).send(*edits, key=key)
        return member.name

    def ask_for_opinions(self):
        member = self._member(lambda each: not each.owes)
        sheet = self.random.choice(self.sheets)
        body = member and {"username": member.name, "share": 1}
        if not body or not self.owner.http.post(f"{sheet.path}opinions/", json=body).is_success:
            return None
        owed = sheet.as_seen_by(member.rest).ids(blind="true")
        for example in owed:
            assert self.model.sheets[sheet.id][example].reviewed
            self.model.sheets[sheet.id][example].asked.add(member.name)
        member.owes = dict.fromkeys(owed, sheet)
        return member.name, sheet.id, owed

    def give_opinions(self):
        """An opinion changes no cell, so the model does not hear of it."""
        if not (member := self._member(lambda each: each.owes and not each.stale_categories)):
            return None
        for example, sheet in member.owes.items():
            theirs = sheet.as_seen_by(member.rest)
            theirs.tag([example], self.model.categories[0])
            theirs.review([example])
        member.owes = {}
        return member.name

    def withdraw_while_offline(self):
        """The member's blind edits arrive after the request is withdrawn, and change nothing."""
        if not (member := self._member(lambda each: each.owes)):
            return None
        owed, member.owes = member.owes, {}
        [sheet] = set(owed.values())
        self.owner.post(f"{sheet.path}opinions/", username=member.name, share=0)
        for example in owed:
            self.model.sheets[sheet.id][example].asked.remove(member.name)
            for edit in (self._cell(self.random.choice(self.model.categories)), {"reviewed": True}):
                late = {"example": example, "blind": True} | edit
                assert "withdrawn" in sheet.as_seen_by(member.rest).send(late).text
        return member.name, sheet.id

    def export(self):
        if not (member := self._member(lambda each: not each.owes and not each.exported)):
            return None
        sheet = self.random.choice(self.sheets).as_seen_by(member.rest)
        names = {each["id"]: each["name"] for each in sheet.rest.get(sheet.path)["categories"]}
        member.exported = sheet, names, files.from_csv(sheet.export())
        return member.name, sheet.id

    def bring_back(self):
        """Whatever has happened since the export, only the one edited cell may be offered."""
        member = self._member(lambda m: m.exported and not m.owes and not m.stale_categories)
        if not member or member.exported[0].id in self.model.frozen:
            return None
        (sheet, names, rows), member.exported = member.exported, None
        row = self.random.choice(sorted(rows, key=lambda each: each["id"]))
        category = self.random.choice(sorted(names))
        value = row[names[category]] != "1"
        row[names[category]] = str(int(value))
        offered = [each["edit"] for each in sheet.differences(files.to_csv(rows)).json()["changes"]]
        edit = {"example": row["id"], "category": category, "value": value}
        is_news = self.model.sheets[sheet.id][row["id"]].answer(category) != value
        assert offered == ([edit] if is_news and category in self.model.categories else [])
        if offered:
            self._send(member, sheet, offered, f"batch-{next(self.numbers)}")
        return sheet.id, edit

    def sign_off(self):
        sheet = self.random.choice(self.sheets)
        if sheet.id in self.model.frozen or any(member.owes for member in self.members):
            return None
        self.owner.post(f"{sheet.path}sign-off/", note="Decided")
        self.model.sign_off(sheet.id)
        return sheet.id

    def reopen(self):
        for sheet in self.model.frozen:
            self.owner.http.delete(f"sheets/{sheet}/sign-off/").raise_for_status()
            del self.model.frozen[sheet]
            return sheet
        return None

    def check(self):
        self.owner.work()
        self.model.carry()
        for sheet in self.sheets:
            view, shown = self.model.view(sheet.id), sheet.as_seen_by(self.viewer)
            assert {row["example"]: cells_of(row, view) for row in shown.rows()} == {
                example: (
                    {category: row.answer(category) for category in view.categories},
                    row.reviewed,
                    view.verdicts.get(example),
                )
                for example, row in view.rows.items()
            }, f"Sheet {sheet.id}"
            check_report(shown.report(), view)
            for member in self.members:
                for row in sheet.as_seen_by(member.rest).rows() if member.owes else ():
                    if row["example"] in member.owes:
                        assert (row["tags"], row["verdict"]) == ([], None)

    def _member(self, fits):
        fitting = [each for each in self.members if fits(each)]
        return self.random.choice(fitting) if fitting else None

    def _cell(self, category):
        return {"category": category, "value": self.random.choice([True, True, False, None])}

    def _edit(self, rows, edits_for):
        if not (member := self._member(lambda each: not each.owes)):
            return None
        sheet = self.random.choice(self.sheets)
        edits = [
            {"example": example, "blind": False} | edit
            for example in self.random.sample(list(self.model.sheets[sheet.id]), rows)
            for edit in edits_for(member.stale_categories or self.model.categories)
        ]
        batch = (sheet, edits, f"batch-{next(self.numbers)}")
        if member.stale_categories:
            member.outbox.append(batch)
        else:
            self._send(member, *batch)
        return member.name, sheet.id, edits

    def _send(self, member, sheet, edits, key):
        answer = sheet.as_seen_by(member.rest).send(*edits, key=key)
        hidden = any(edit["example"] in member.owes for edit in edits)
        refused = hidden or sheet.id in self.model.frozen
        assert answer.status_code == (400 if refused else 200), answer.text
        for edit in edits if answer.is_success else ():
            self.model.edit(sheet.id, edit)
        self.model.carry()
        return answer.is_success


def cells_of(row, view):
    noes = {*row["cleared"], *(row["covers"] if row["reviewed"] else ())}
    answers = dict.fromkeys(noes, False) | dict.fromkeys(row["tags"], True)
    return {each: answers.get(each) for each in view.categories}, row["reviewed"], row["verdict"]


def check_report(report, view):
    reviewed = [example for example, row in view.rows.items() if row.reviewed]
    mislabeled = [example for example in reviewed if view.verdicts.get(example) == "mislabeled"]
    assert (report["mislabels"]["tagged"], report["mislabels"]["checked"]) == (
        len(mislabeled),
        len(reviewed),
    )
    assert sorted(each["id"] for each in report["categories"]) == sorted(view.categories)
    for figures in report["categories"]:
        counts = count_by_hand(view, figures["id"])
        assert {name: figures[name] for name in counts} == counts
        if counts["checked"]:
            share = counts["tagged"] / counts["checked"]
            assert figures["share"]["value"] == pytest.approx(share)
            assert figures["ceiling"]["value"] == pytest.approx(share * ERRORS / EXAMPLES)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEEDS", "3"))))
def test_cells_and_reports_are_what_the_team_meant(seed, owner, project, member, viewer):
    members = [member(f"member{n}", "annotator") for n in range(3)]
    team = Team(seed, owner, project, members, viewer)
    taken = 0
    while taken < STEPS:
        [step] = team.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if (details := getattr(team, step)()) is not None:
            print(step, details)
            team.check()
            taken += 1
