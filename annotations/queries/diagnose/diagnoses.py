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
from annotations.results.diagnose import Framing, Ladder
from annotations.results.findings import SheetReport
from annotations.stats.diagnose.attribution import pipeline_is_flawed
from annotations.stats.diagnose.framing import compare_with_real_mix
from annotations.stats.intervals import difference
from annotations.task_kinds.spellings import class_namer
from annotations.wording.diagnose import diagnoses as wording
from annotations.wording.findings.groups import group_conclusions


def diagnose_run(run: Run, reader: User, frozen: Ladder | None = None) -> results.Diagnosis:
    """Raises `AnalysisPending` until a worker has computed the run's profile.

    `frozen` is the ladder that a sign-off stored, to show in place of today's.
    """
    profile = None
    if dev := find_dev(run):
        key = AnalysisKey(run.project_id, Kind.PROFILE, [dev.id])
        profile = stored_analysis(key, results.Profile)
    sheets = Sheet.objects.filter(split__run=run, kind=Sheet.Kind.ERRORS).select_related("split")
    readable = [] if owes_opinions(run.project_id, reader) else sheets
    reports = {sheet: report for sheet in readable if (report := stored_report(sheet, reader))}
    dev_report = next((reports[sheet] for sheet in reports if sheet.split == dev), None)
    current = ladder_of(run)
    ladder, shifts = frozen or current, profile.shifts if profile else None
    return results.Diagnosis(
        **vars(ladder),
        shifts=shifts,
        shares=_shares_by_split(reports),
        parts=group_conclusions(dev_report) if dev_report else [],
        pipeline=_check_pipeline(run, dev, current),
        framing=_complete_framing(dev, profile.framing, dev_report) if dev and profile else None,
        stale=any(report.stale for report in reports.values()),
        headline=wording.headline(ladder),
        notes=wording.notes(ladder, shifts),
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


def _check_pipeline(run: Run, dev: Split | None, ladder: Ladder) -> results.PipelineCheck | None:
    if not (stages := stages_of(run.project)):
        return None
    errors, pairs = [], []
    for stage in stages:
        error = run.typed_errors.get(stage.error_key, {}).get("error")
        errors.append(results.StageError(stage.name, stage.human_error, error))
        if error is not None and stage.human_error is not None:
            pairs.append((error, stage.human_error))
    dev_error, human = ladder.ladder[2].error_rate, ladder.optimal_on_dev or ladder.optimal
    flawed = None
    if dev_error and human and len(pairs) == len(stages):
        flawed = pipeline_is_flawed(pairs, dev_error.low, human.error_rate.value)
    # Setting the stages checks their columns, but not in runs that are imported afterwards.
    columns = filter(None, (stage.if_perfect for stage in stages[:-1]))
    problems = [stage_column_problem(column, dev) for column in columns if dev]
    return results.PipelineCheck(errors, flawed, list(filter(None, problems)))


def _complete_framing(dev: Split, checks: Framing, report: SheetReport | None) -> Framing:
    """Add what can change without a new profile: the real class mix, and people's verdicts."""
    if imbalance := checks.imbalance:
        name_of = class_namer([metrics.name for metrics in imbalance.results], dev.task_kind.case)
        shares = {name_of(name): share for name, share in dev.run.project.class_mix.items()}
        real_mix = compare_with_real_mix(imbalance.results, shares) if shares else None
        is_shown = imbalance.imbalanced or real_mix
        checks.imbalance = replace(imbalance, real_mix=real_mix) if is_shown else None
    ambiguous = report.mislabels.ambiguous if report else None
    if checks.neutral or (ambiguous and ambiguous.value):
        coverage = checks.neutral.coverage if checks.neutral else None
        checks.neutral = results.Abstaining(ambiguous, coverage)
    return checks
