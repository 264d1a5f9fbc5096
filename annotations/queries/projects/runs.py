"""Finding runs and their dev splits, and describing them."""

from copy import copy
from dataclasses import asdict
from typing import Any

from django.db.models import Max, Q, QuerySet, Value
from django.db.models.functions import Concat

from annotations.errors import Refused
from annotations.importing.options import SPLITS
from annotations.models import Job, Project, Run, Sheet, Split
from annotations.queries.findings.error_rates import blackbox_count, error_rate
from annotations.stats import error_rates
from annotations.stats.error_rates import ErrorRate
from annotations.stats.intervals import Count


def runs_of(project_id: int) -> QuerySet[Run]:
    """Imported runs, newest first."""
    return _to_describe(Run.objects.filter(project_id=project_id, splits__isnull=False).distinct())


def newest_runs(projects: QuerySet[Project]) -> QuerySet[Run]:
    imported = Run.objects.filter(project__in=projects, splits__isnull=False).order_by()
    newest = imported.values("project").annotate(newest=Max("id")).values("newest")
    return _to_describe(Run.objects.filter(id__in=newest))


def _to_describe(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.select_related("reveal").prefetch_related("splits__sheets").order_by("-id")


def latest_run(projects: QuerySet[Project], name: str | None = None) -> Run | None:
    runs = Run.objects.filter(project__in=projects, splits__isnull=False).order_by("-id")
    return (runs.filter(name=name) if name else runs).first()


def run_imported_from(
    projects: QuerySet[Project], fingerprint: str, name: str | None
) -> Run | None:
    """The run that has, or is about to have, the file with this fingerprint."""
    runs = Run.objects.filter(project__in=projects).order_by("-id")
    if name:
        runs = runs.filter(Q(name=name) | Q(name=Concat(Value(f"{name} "), "splits__model")))
    importing = runs.filter(
        jobs__state__in=Job.UNFINISHED, jobs__arguments__fingerprint=fingerprint
    )
    return importing.first() or runs.filter(splits__fingerprint=fingerprint).first()


def main_sheet(run: Run) -> Sheet | None:
    """The sheet of the run's eyeball errors."""
    sheets = (s for split in run.splits.all() if split.name == "dev" for s in split.sheets.all())
    return next((sheet for sheet in sheets if sheet.kind == Sheet.Kind.ERRORS), None)


def describe_run(run: Run) -> dict[str, Any]:
    return _describe(run, list(run.splits.all())) | {"labels": "imported"}


def describe_corrected_run(run: Run) -> dict[str, Any] | None:
    """Under the approved corrections; None until a worker has scored the run against them."""
    splits = [copy(split) for split in run.splits.all()]
    if any(split.corrected_at < run.project.labels_revision for split in splits):
        return None
    for split in splits:
        split.errors = split.corrected.get("errors", split.errors)
        split.open_errors = split.corrected.get("open_errors", split.open_errors)
        if split.stated_error_rate and split.corrected.get("applied"):
            # The stated rate was for the old labels, and a sample of errors cannot update it.
            split.examples = split.stated_error_rate = None
    described: dict[str, Any] = _describe(run, splits) | {"labels": "corrected"}
    for split in splits:
        # The file said which rows are wrong, so its predictions cannot be judged by a new label.
        if split.rule["stated"] and split.corrected.get("applied"):
            for name in ("dev", "eyeball", "blackbox") if split.name == "dev" else (split.name,):
                described["splits"][name] |= {"errors": None, "error_rate": None}
    return described


def _describe(run: Run, splits: list[Split]) -> dict[str, Any]:
    revealed = hasattr(run, "reveal")
    splits.sort(key=lambda split: SPLITS.index(split.name))
    figures = {}
    for split in splits:
        if split.name == "test" and not revealed:
            figures["test"] = {"examples": split.examples, "errors": None, "error_rate": None}
            continue
        figures[split.name] = _figures(split.examples, split.errors, error_rate(split))
        if split.name == "dev":
            figures |= _sides(split)
    sheet = main_sheet(run)
    return {
        "id": run.id,
        "project": run.project_id,
        "name": run.name,
        "sheet": sheet and sheet.id,
        "splits": figures,
        "figures": run.figures,
        "errors_only": any(split.errors_only for split in splits if split.name == "dev"),
        "kept_sealed": sum(split.kept_sealed for split in splits),
        "unsealed": sum(split.unsealed for split in splits),
        "test_revealed": revealed,
        "notes": list(dict.fromkeys(note for split in splits for note in split.notes)),
    }


def find_dev(run: Run) -> Split | None:
    return next((split for split in run.splits.all() if split.name == "dev"), None)


def dev_of(run: Run) -> Split:
    if dev := find_dev(run):
        return dev
    raise Refused(f"The run “{run.name}” has no dev split. Import one into it.")


def devs_of(project_id: int) -> QuerySet[Split]:
    """In the order of their import."""
    devs = Split.objects.filter(run__project=project_id, name="dev")
    return devs.select_related("run").order_by("id")


def _sides(dev: Split) -> dict[str, dict[str, Any]]:
    def counted(count: Count) -> dict[str, Any]:
        return _figures(count.total, count.hits, error_rates.error_rate(count.hits, count.total))

    if not dev.errors_only:
        eyeball = Count(dev.open_errors, dev.open_examples)
        return {"eyeball": counted(eyeball), "blackbox": counted(blackbox_count(dev))}
    if sealed := dev.errors - dev.open_errors:
        return {
            "eyeball": _figures(None, dev.open_errors, None),
            "blackbox": _figures(None, sealed, None),
        }
    return {
        "eyeball": _figures(dev.examples, dev.errors, error_rate(dev)),
        "blackbox": counted(Count(0, 0)),
    }


def _figures(examples: int | None, errors: int, rate: ErrorRate | None) -> dict[str, Any]:
    return {"examples": examples, "errors": errors, "error_rate": rate and asdict(rate.estimate)}
