"""Gather a run's diagnosis from its ladder, its stored profile and its sheets' reports."""

from dataclasses import replace

from annotations.models import Run, Sheet, Split, User
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.diagnose.ladders import ladder_of
from annotations.queries.diagnose.pipelines import stages_of
from annotations.queries.diagnose.stage_results import stage_column_problem
from annotations.queries.findings.reports import stored_report
from annotations.queries.projects.runs import find_dev
from annotations.queries.sheets.opinions import owes_opinions
from annotations.results import diagnose as results
from annotations.results.findings import SheetReport
from annotations.stats.diagnose.attribution import pipeline_is_flawed
from annotations.stats.diagnose.framing import compare_with_real_mix
from annotations.stats.intervals import difference
from annotations.task_kinds.spellings import class_namer
from annotations.wording.diagnose import diagnoses as wording
from annotations.wording.findings.groups import group_conclusions


def diagnose_run(run: Run, reader: User, frozen: results.Ladder | None = None) -> results.Diagnosis:
    """Raises `AnalysisPending` until a worker has computed the run's profile.

    `frozen` is the ladder that a sign-off stored, to show in place of today's.
    """
    dev, profile = find_dev(run), results.Profile()
    if dev:
        key = AnalysisKey(run.project_id, Kind.PROFILE, [dev.id])
        profile = stored_analysis(key, results.Profile)
    sheets = Sheet.objects.filter(split__run=run, kind=Sheet.Kind.ERRORS).select_related("split")
    readable = [] if owes_opinions(run.project_id, reader) else sheets
    reports = {sheet: report for sheet in readable if (report := stored_report(sheet, reader))}
    dev_report = next((reports[sheet] for sheet in reports if sheet.split == dev), None)
    current = ladder_of(run)
    ladder = frozen or current
    return results.Diagnosis(
        **vars(ladder),
        shifts=profile.shifts,
        shares=_shares_by_split(reports),
        parts=group_conclusions(dev_report) if dev_report else [],
        pipeline=_check_pipeline(run, dev, current),
        framing=_check_framing(dev, profile, dev_report) if dev else None,
        stale=any(report.stale for report in reports.values()),
        headline=wording.headline(ladder),
        notes=wording.notes(ladder, profile.shifts),
        remedies=wording.remedies(ladder),
    )


def _shares_by_split(reports: dict[Sheet, SheetReport]) -> results.SharesBySplit | None:
    """Compare each category's share of dev's errors with its share in train and train-dev."""
    reviewed = {sheet.split.name: sheet for sheet, report in reports.items() if report.reviewed}
    sheets = [reviewed[name] for name in wording.SPLIT_NAMES if name in reviewed]
    if "dev" not in reviewed or len(sheets) < 2:
        return None
    by_sheet = [{c.id: c.share for c in reports[sheet].categories} for sheet in sheets]
    rows = []
    for category in reports[reviewed["dev"]].categories:
        shares = [by_category.get(category.id) for by_category in by_sheet]
        last_step = difference(shares[-1], shares[-2])
        rows.append(results.CategoryShares(category.id, category.name, shares, last_step))
    columns = [results.SplitSheet(s.split.name, s.id, reports[s].provisional) for s in sheets]
    return results.SharesBySplit(columns, rows)


def _check_pipeline(
    run: Run, dev: Split | None, ladder: results.Ladder
) -> results.PipelineCheck | None:
    if not (stages := stages_of(run.project)):
        return None
    errors = [
        results.StageError(
            s.name, s.human_error, run.typed_errors.get(s.error_key, {}).get("error")
        )
        for s in stages
    ]
    pairs = [
        (s.error, s.human_error)
        for s in errors
        if s.error is not None and s.human_error is not None
    ]
    dev_error, human = ladder.ladder[2].error_rate, ladder.optimal_on_dev or ladder.optimal
    flawed = None
    if dev_error and human and len(pairs) == len(stages):
        flawed = pipeline_is_flawed(pairs, dev_error.low, human.error_rate.value)
    # Setting the stages checks their columns, but not in runs that are imported afterwards.
    problems = (
        stage_column_problem(s.if_perfect, dev) for s in stages[:-1] if s.if_perfect and dev
    )
    return results.PipelineCheck(errors, flawed, list(filter(None, problems)))


def _check_framing(
    dev: Split, profile: results.Profile, report: SheetReport | None
) -> results.Framing:
    """Each check is None unless the data calls for it."""
    imbalance = profile.imbalance
    if imbalance and (class_mix := dev.run.project.class_mix):
        name_of = class_namer([metrics.name for metrics in imbalance.results], dev.task_kind.case)
        shares = {name_of(name): share for name, share in class_mix.items()}
        imbalance = replace(imbalance, real_mix=compare_with_real_mix(imbalance.results, shares))
    ambiguous = report.mislabels.ambiguous if report else None
    could_abstain = profile.coverage or (ambiguous and ambiguous.value)
    return results.Framing(
        imbalance if imbalance and (imbalance.imbalanced or imbalance.real_mix) else None,
        results.Abstaining(ambiguous, profile.coverage) if could_abstain else None,
        profile.labels,
        profile.residuals,
    )
