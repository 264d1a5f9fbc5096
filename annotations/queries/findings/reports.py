"""Stored reports, and the samples that workers compute them from."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.db.models import Sum
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.models import Report, Sheet, User, Verdict
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks, rows_where_model_was_right
from annotations.queries.sheets.opinions import check_owes_no_opinions
from annotations.queries.sheets.rules import rule_answers
from annotations.stats.diagnose.attribution import UNKNOWN
from annotations.stats.findings.joint_ceilings import MISLABELED, joint
from annotations.stats.findings.report import Sample, Votes
from annotations.stats.findings.shares import Flags, Tags
from annotations.stats.intervals import Estimate
from annotations.stats.labels.mislabels import Verdicts


@dataclass(frozen=True)
class StoredReport:
    """`figures` is None until a worker has computed the first."""

    figures: dict[str, Any] | None
    stale: bool


def stored_report(sheet: Sheet, reader: User) -> StoredReport:
    check_owes_no_opinions(sheet.project_id, reader)
    if sheet.signed_off:
        age = {"revision": sheet.revision, "basis": sheet.revision, "stale": False}
        return StoredReport(age | sheet.sign_off.figures, stale=False)
    basis = Sheet.objects.filter(split=sheet.split_id).aggregate(sum=Sum("revision"))["sum"]
    report = Report.objects.filter(sheet=sheet, layout=Report.LAYOUT).first()
    if report is None:
        return StoredReport(None, stale=True)
    stale = report.basis < basis
    age = {"revision": report.revision, "basis": report.basis, "stale": stale}
    return StoredReport(age | report.figures, stale)


def what_if(sheet: Sheet, reader: User, chosen: Sequence[int]) -> dict[str, Any]:
    """Worked out on request, since there are too many combinations for a worker to store."""
    report = stored_report(sheet, reader).figures
    ids = [category["id"] for category in sheet_categories(sheet)]
    if strange := set(chosen) - {*ids, MISLABELED}:
        raise Refused(f"There is no category {min(strange)} on this sheet.")
    columns = [-1 if each == MISLABELED else ids.index(each) for each in set(chosen)]
    rate = report and sheet.kind == Sheet.Kind.ERRORS and report["error_rate"]
    return asdict(
        joint(read_sample(sheet, ids).causes(columns), Estimate(**rate) if rate else None)
    )


def read_sample(sheet: Sheet, categories: Sequence[int]) -> Sample:
    """The sample rows' marks as arrays. Rows outside the sample are never read."""
    marks = all_marks(sheet, None, sheet.sample)
    column_of = {category: column for column, category in enumerate(categories)}

    def cells(listed: Callable[[Marks], list[int]]) -> Flags:
        flags = np.zeros((sheet.sample, len(categories)), bool)
        for position, found in marks.items():
            flags[position, [column_of[each] for each in listed(found) if each in column_of]] = True
        return flags

    def rows(test: Callable[[int, Marks], bool]) -> Flags:
        flags = np.zeros(sheet.sample, bool)
        flags[[position for position, found in marks.items() if test(position, found)]] = True
        return flags

    vindicated = set(rows_where_model_was_right(marks, sheet))
    implied = sheet.split.class_count == 2
    voted = [found.opinions for found in marks.values() if found.opinions]

    def votes(yes: bool) -> NDArray[np.int64]:
        counts = [
            [
                sum(each in vote["covers"] and (each in vote["tags"]) == yes for vote in row)
                for each in categories
            ]
            for row in voted
        ]
        return np.array(counts, np.int64).reshape(len(voted), len(categories))

    reviewed = rows(lambda _, found: found.reviewed)
    return Sample(
        Tags(
            reviewed=reviewed,
            covered=cells(lambda found: found.covers or []),
            ticked=cells(lambda found: found.tags),
            cleared=cells(lambda found: found.cleared),
            everywhere={
                column_of[of]: answers == 1
                for of, answers in rule_answers(sheet).items()
                if of in column_of and not sheet.hand_picked and (answers != UNKNOWN).all()
            },
        ),
        Verdicts(
            reviewed=reviewed,
            wrong=rows(lambda _, found: found.verdict in Verdict.WRONG),
            ambiguous=rows(lambda _, found: found.verdict == Verdict.Value.AMBIGUOUS),
            vindicated=rows(lambda at, _: at in vindicated),
            uncorrected=rows(
                lambda _, found: (
                    found.verdict == Verdict.Value.MISLABELED
                    and not (found.corrected_label or implied)
                )
            ),
            rejected=sum(found.correction_rejected for found in marks.values()),
        ),
        Votes(votes(yes=True), votes(yes=False), sum(found.disputed for found in marks.values())),
    )
