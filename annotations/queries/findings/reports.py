"""Read a sheet's stored report, and the sample that reports are computed from."""

from collections.abc import Callable, Sequence

import msgspec
import numpy as np
from django.db.models import Sum
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.models import Report, Sheet, User, Verdict
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks, rows_where_model_was_right
from annotations.queries.sheets.opinions import check_owes_no_opinions
from annotations.queries.sheets.rules import rule_answers
from annotations.results.findings import SheetReport
from annotations.stats.diagnose.attribution import UNKNOWN
from annotations.stats.findings.joint_ceilings import MISLABELED, JointCeiling, joint_ceiling
from annotations.stats.findings.report import MISLABELED_COLUMN, Sample, Votes
from annotations.stats.findings.shares import Flags, Tags
from annotations.stats.labels.mislabels import Verdicts


def stored_report(sheet: Sheet, reader: User) -> SheetReport | None:
    """None until a worker has computed the first report."""
    check_owes_no_opinions(sheet.project_id, reader)
    if sheet.signed_off:
        version = {"revision": sheet.revision, "basis": sheet.revision, "stale": False}
        return msgspec.convert(version | sheet.sign_off.figures, SheetReport)
    basis = Sheet.objects.filter(split=sheet.split_id).aggregate(sum=Sum("revision"))["sum"]
    report = Report.objects.filter(sheet=sheet, layout=Report.LAYOUT).first()
    if report is None:
        return None
    # The worker that stores the metric's losses raises the revision, which brings a new report.
    stale = report.basis < basis or report.figures.get("lacks_metric", False)
    version = {"revision": report.revision, "basis": report.basis, "stale": stale}
    return msgspec.convert(version | report.figures, SheetReport)


def what_if(sheet: Sheet, reader: User, chosen: Sequence[int]) -> JointCeiling:
    """The joint ceiling of the chosen causes. There are too many combinations to store them."""
    report = stored_report(sheet, reader)
    ids = [category["id"] for category in sheet_categories(sheet)]
    if unknown := set(chosen) - {*ids, MISLABELED}:
        raise Refused(f"There is no category {min(unknown)} on this sheet.")
    columns = [MISLABELED_COLUMN if each == MISLABELED else ids.index(each) for each in set(chosen)]
    rate = report.error_rate if report and sheet.kind == Sheet.Kind.ERRORS else None
    return joint_ceiling(read_sample(sheet, ids).causes(columns), rate)


def read_sample(sheet: Sheet, categories: Sequence[int]) -> Sample:
    """The sample rows' marks as arrays. Rows outside the sample are never read."""
    marks = all_marks(sheet, None, sheet.sample)
    column_of = {category: column for column, category in enumerate(categories)}

    def cells(category_ids: Callable[[Marks], list[int]]) -> Flags:
        flags = np.zeros((sheet.sample, len(categories)), bool)
        for position, row in marks.items():
            columns = [column_of[each] for each in category_ids(row) if each in column_of]
            flags[position, columns] = True
        return flags

    def rows(condition: Callable[[Marks], bool]) -> Flags:
        flags = np.zeros(sheet.sample, bool)
        flags[[position for position, row in marks.items() if condition(row)]] = True
        return flags

    opinions_by_row = [row.opinions for row in marks.values() if row.opinions]

    def votes(yes: bool) -> NDArray[np.int64]:
        counts = [
            [
                sum(each in vote["covers"] and (each in vote["tags"]) == yes for vote in opinions)
                for each in categories
            ]
            for opinions in opinions_by_row
        ]
        return np.array(counts, np.int64).reshape(len(opinions_by_row), len(categories))

    reviewed = rows(lambda row: row.reviewed)
    model_was_right = np.zeros(sheet.sample, bool)
    model_was_right[rows_where_model_was_right(marks, sheet)] = True
    mislabeled = rows(lambda row: row.verdict == Verdict.Value.MISLABELED)
    unlabelled = mislabeled & rows(lambda row: not row.corrected_label)
    return Sample(
        Tags(
            reviewed=reviewed,
            covered=cells(lambda row: row.covers or []),
            ticked=cells(lambda row: row.tags),
            cleared=cells(lambda row: row.cleared),
            rule_matches={
                column_of[category]: answers == 1
                for category, answers in rule_answers(sheet).items()
                if category in column_of and not sheet.hand_picked and (answers != UNKNOWN).all()
            },
        ),
        Verdicts(
            reviewed=reviewed,
            wrong=rows(lambda row: row.verdict in Verdict.WRONG),
            ambiguous=rows(lambda row: row.verdict == Verdict.Value.AMBIGUOUS),
            model_was_right=model_was_right,
            uncorrected=unlabelled & (not sheet.split.implies_corrections),
            rejected=sum(row.correction_rejected for row in marks.values()),
        ),
        Votes(votes(yes=True), votes(yes=False), sum(row.disputed for row in marks.values())),
    )
