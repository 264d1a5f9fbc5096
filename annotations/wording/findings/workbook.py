"""The Findings worksheet of an exported workbook."""

from dataclasses import astuple
from typing import Any

from annotations.results.findings import ReportContent
from annotations.stats.intervals import Estimate
from annotations.wording.findings.conclusions import conclude

HEADER = ["Category", "Tagged", "Checked"] + [
    heading for name in ("Share", "Ceiling", "Likely gain") for heading in (name, "from", "to")
]


def findings_table(report: ReportContent, sheet_size: int) -> list[list[Any]]:
    """The worksheet's rows: the conclusions, and then a row for each category."""
    conclusions, labels = conclude(report, sheet_size), report.mislabels
    sentences = (conclusions.headline, *conclusions.caveats, " ".join(conclusions.labels))
    return [
        *([sentence] for sentence in sentences),
        [],
        HEADER,
        *(
            [each.name, each.tagged, each.checked, *_cells(each.share, each.ceiling, each.gain)]
            for each in report.all_categories
        ),
        ["Mislabeled", labels.tagged, labels.checked, *_cells(labels.share, labels.ceiling, None)],
    ]


def _cells(*estimates: Estimate | None) -> list[float | None]:
    return [cell for each in estimates for cell in (astuple(each) if each else [None] * 3)]
