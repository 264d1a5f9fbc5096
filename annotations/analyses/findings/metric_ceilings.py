"""A report's ceilings in the metric that the project optimises."""

from collections.abc import Sequence

from annotations.errors import Refused
from annotations.models import Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind, stored_analysis
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings import error_rates
from annotations.results.findings import MetricCeiling, MetricLosses, MetricReport
from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.stats.findings.metric_ceilings import ceiling
from annotations.stats.findings.report import Sample
from annotations.wording.compare.objectives import describe_metric


def metric_report(split: Split, sample: Sample, ids: Sequence[int]) -> MetricReport | None:
    """None if the ordinary ceilings are enough. Raises `AnalysisPending` without the losses."""
    objective = current_objective(split.run.project_id)
    if objective.is_error_rate or split.name != "dev":
        return None
    metric = vars(describe_metric(objective))
    key = AnalysisKey(split.run.project_id, Kind.LOSSES, [split.id])
    try:
        stored = stored_analysis(key, MetricLosses)
    except Refused as refusal:
        return MetricReport(**metric, unknown=str(refusal), score=None, ceilings=[])
    tags, ceilings = sample.tags, []
    error, dev_error = error_rates.rate_for_ceilings(split), error_rates.error_rate(split)
    if stored.losses and error and dev_error and dev_error.estimate.value:
        if len(stored.losses[0].pools[0].rows) != len(tags.reviewed):
            # More rows were drawn since the sample was read.
            raise AnalysisPending(key)
        causes = {cause: (tags.ticked[:, at], tags.checked[:, at]) for at, cause in enumerate(ids)}
        causes[MISLABELED] = (sample.verdicts.wrong, tags.reviewed)
        for cause, (ticked, checked) in causes.items():
            gain = ceiling(stored.losses, ticked, checked, error.estimate, dev_error.estimate.value)
            ceilings.append(MetricCeiling(cause, gain))
    return MetricReport(**metric, unknown=None, score=stored.score, ceilings=ceilings)
