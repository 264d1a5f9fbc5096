"""Finding runs and their dev splits, and describing them."""

from copy import copy
from dataclasses import replace

from django.db.models import Max, Q, QuerySet, Value
from django.db.models.functions import Concat

from annotations.errors import Refused
from annotations.importing.options import SPLITS
from annotations.models import Job, Project, Run, Sheet, Split
from annotations.queries.findings.error_rates import blackbox_count, error_rate
from annotations.results.projects import RunSummary, SplitSummary
from annotations.stats import error_rates
from annotations.stats.intervals import Count


def runs_of(project_id: int) -> QuerySet[Run]:
    """Return the runs whose first import has finished, newest first."""
    return _with_splits(Run.objects.filter(project_id=project_id, splits__isnull=False).distinct())


def newest_runs(projects: QuerySet[Project]) -> QuerySet[Run]:
    imported = Run.objects.filter(project__in=projects, splits__isnull=False).order_by()
    newest = imported.values("project").annotate(newest=Max("id")).values("newest")
    return _with_splits(Run.objects.filter(id__in=newest))


def _with_splits(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.select_related("reveal").prefetch_related("splits__sheets").order_by("-id")


def latest_run(projects: QuerySet[Project], name: str | None = None) -> Run | None:
    runs = Run.objects.filter(project__in=projects, splits__isnull=False).order_by("-id")
    return (runs.filter(name=name) if name else runs).first()


def run_imported_from(
    projects: QuerySet[Project], fingerprint: str, name: str | None
) -> Run | None:
    """Return the run that the file with this fingerprint was, or is being, imported into."""
    runs = Run.objects.filter(project__in=projects).order_by("-id")
    if name:
        runs = runs.filter(Q(name=name) | Q(name=Concat(Value(f"{name} "), "splits__model")))
    importing = runs.filter(
        jobs__state__in=Job.UNFINISHED, jobs__arguments__fingerprint=fingerprint
    )
    return importing.first() or runs.filter(splits__fingerprint=fingerprint).first()


def main_sheet(run: Run) -> Sheet | None:
    """Return the sheet of the run's eyeball errors."""
    sheets = (s for split in run.splits.all() if split.name == "dev" for s in split.sheets.all())
    return next((sheet for sheet in sheets if sheet.kind == Sheet.Kind.ERRORS), None)


def describe_run(run: Run) -> RunSummary:
    return _summarise(run, list(run.splits.all()))


def describe_corrected_run(run: Run) -> RunSummary | None:
    """Describe the run with the approved label corrections, or None until it has been rescored."""
    splits = [copy(split) for split in run.splits.all()]
    if any(split.corrected_at < run.project.labels_revision for split in splits):
        return None
    for split in splits:
        split.errors = split.corrected.get("errors", split.errors)
        split.open_errors = split.corrected.get("open_errors", split.open_errors)
        if split.stated_error_rate and split.corrected.get("applied"):
            # The stated rate was for the old labels, and a sample of errors cannot update it.
            split.examples = split.stated_error_rate = None
    summary = replace(_summarise(run, splits), labels="corrected")
    for split in splits:
        # The file said which rows are wrong, so its predictions cannot be judged by a new label.
        if split.task_kind.stated and split.corrected.get("applied"):
            for name in ("dev", "eyeball", "blackbox") if split.name == "dev" else (split.name,):
                summary.splits[name] = SplitSummary(summary.splits[name].examples, None, None)
    return summary


def _summarise(run: Run, splits: list[Split]) -> RunSummary:
    revealed = hasattr(run, "reveal")
    splits.sort(key=lambda split: SPLITS.index(split.name))
    summaries = {}
    for split in splits:
        hidden = split.name == "test" and not revealed
        size_only = SplitSummary(split.examples, None, None)
        summaries[split.name] = size_only if hidden else _summarise_split(split)
        if split.name == "dev":
            summaries["eyeball"], summaries["blackbox"] = _eyeball_and_blackbox(split)
    sheet = main_sheet(run)
    return RunSummary(
        id=run.id,
        project=run.project_id,
        name=run.name,
        sheet=sheet.id if sheet else None,
        splits=summaries,
        figures=run.figures,
        errors_only=any(split.errors_only for split in splits if split.name == "dev"),
        kept_sealed=sum(split.kept_sealed for split in splits),
        unsealed=sum(split.unsealed for split in splits),
        test_revealed=revealed,
        notes=list(dict.fromkeys(note for split in splits for note in split.notes)),
    )


def find_dev(run: Run) -> Split | None:
    return next((split for split in run.splits.all() if split.name == "dev"), None)


def dev_of(run: Run) -> Split:
    if dev := find_dev(run):
        return dev
    raise Refused(f"The run “{run.name}” has no dev split. Import one into it.")


def devs_of(project_id: int) -> QuerySet[Split]:
    """Return the dev splits of the project's runs, oldest first."""
    devs = Split.objects.filter(run__project=project_id, name="dev")
    return devs.select_related("run").order_by("id")


def _eyeball_and_blackbox(dev: Split) -> tuple[SplitSummary, SplitSummary]:
    if not dev.errors_only:
        eyeball = Count(dev.open_errors, dev.open_examples)
        return _summarise_count(eyeball), _summarise_count(blackbox_count(dev))
    if sealed_errors := dev.errors - dev.open_errors:
        return SplitSummary(None, dev.open_errors, None), SplitSummary(None, sealed_errors, None)
    return _summarise_split(dev), _summarise_count(Count(0, 0))


def _summarise_split(split: Split) -> SplitSummary:
    rate = error_rate(split)
    return SplitSummary(split.examples, split.errors, rate.estimate if rate else None)


def _summarise_count(errors: Count) -> SplitSummary:
    rate = error_rates.error_rate(errors.hits, errors.total)
    return SplitSummary(errors.total, errors.hits, rate.estimate if rate else None)
