"""A report's ceilings in the project's optimising metric."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from annotations.errors import Refused
from annotations.models import Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind, stored_analysis
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings import error_rates
from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.stats.findings.metric_ceilings import Losses, Pool, ceiling
from annotations.stats.findings.report import Sample
from annotations.wording.compare.objectives import (
    describe_metric,
)


def losses_for(split: Split) -> dict[str, Any] | None:
    """None where the ordinary ceilings say it all."""
    aim = current_objective(split.run.project_id)
    if aim.is_error_rate or split.name != "dev":
        return None
    try:
        found = stored_analysis(
            AnalysisKey(split.run.project_id, Kind.LOSSES, [split.id]), dict[str, Any]
        )
    except Refused as why:
        found = {"score": None, "losses": [], "unknown": str(why)}
    return asdict(describe_metric(aim)) | {"unknown": None} | found


def metric_ceilings(split: Split, sample: Sample, ids: Sequence[int]) -> dict[str, Any] | None:
    found = losses_for(split)
    if found is None:
        return None
    terms = [
        Losses(**each | {"pools": [Pool(**pool) for pool in each["pools"]]})
        for each in found.pop("losses")
    ]
    tags, error, overall = (
        sample.tags,
        error_rates.rate_for_ceilings(split),
        error_rates.error_rate(split),
    )
    if not (terms and error and overall and overall.estimate.value):
        return found | {"ceilings": []}
    if len(terms[0].pools[0].rows) != len(tags.reviewed):
        # More rows were drawn since the sample was read.
        raise AnalysisPending(AnalysisKey(split.run.project_id, Kind.LOSSES, [split.id]))
    causes = {of: (tags.ticked[:, at], tags.checked[:, at]) for at, of in enumerate(ids)}
    causes[MISLABELED] = (sample.verdicts.wrong, tags.reviewed)
    ceilings = {
        of: ceiling(terms, ticked, checked, error.estimate, overall.estimate.value)
        for of, (ticked, checked) in causes.items()
    }
    return found | {
        "ceilings": [{"id": of, "ceiling": each and asdict(each)} for of, each in ceilings.items()]
    }
