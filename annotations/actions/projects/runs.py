import math
from collections.abc import Mapping

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.revisions import check_not_signed_off, log_sheet_change
from annotations.errors import Refused
from annotations.importing.options import parse_options
from annotations.models import Job, Reveal, Row, Run, Split, User
from annotations.queries.projects.projects import splits_including_trash

MAX_CUSTOM_METRICS = 50


def rename_run(run: Run, user: User, name: str) -> None:
    name = clean_name(name, "run")
    with writing(run.project_id):
        run.refresh_from_db(fields=["name"])
        if name == run.name:
            return
        if not run.splits.exists():
            raise Refused("The run is still being imported. Rename it when that has finished.")
        if Run.objects.filter(project=run.project_id, name=name).exists():
            raise Refused(f"This project already has a run named “{name}”.")
        carried = Row.objects.filter(sheet__split__in=splits_including_trash(run.project_id))
        carried.filter(carried_from=run.name).update(carried_from=name)
        log_event(run.project_id, user, f"renamed the run {run.name} to {name}")
        run.name = name
        run.save(update_fields=["name"])


def change_run(run: Run, user: User, changes: Mapping[str, str]) -> None:
    """Change the run's name, its dev size, or both. If one is refused, neither changes."""
    with writing(run.project_id):
        if "name" in changes:
            rename_run(run, user, changes["name"])
        if changes.keys() != {"name"}:
            set_dev_size(run, user, changes)


def dismiss_failed_import(job: Job) -> None:
    """Hide the failure from the pages. The job is kept, since a script may still poll it."""
    if (job.kind, job.state) != (Job.Kind.IMPORT, Job.State.FAILED):
        raise Refused("Only an import that failed can be dismissed.")
    with writing(job.project_id):
        Job.objects.filter(id=job.id).update(arguments=job.arguments | {"dismissed": True})


def reveal_test(run: Run, user: User) -> None:
    with writing(run.project_id):
        if not run.splits.filter(name="test").exists():
            raise Refused(f"The run “{run.name}” has no test split.")
        run.reveal, first = Reveal.objects.get_or_create(
            run=run, defaults={"project_id": run.project_id, "user": user}
        )
        if first:
            log_event(run.project_id, user, f"revealed the test figures of {run.name}")


def set_custom_metrics(
    run: Run, metrics: Mapping[str, float | None], replace: bool = False
) -> None:
    """Set metrics such as latency. None removes one. The others are kept, unless `replace`."""
    with writing(run.project_id):
        run.refresh_from_db(fields=["figures"])
        given = {clean_name(name, "figure"): value for name, value in metrics.items()}
        merged = given if replace else run.figures | given
        run.figures = {name: value for name, value in sorted(merged.items()) if value is not None}
        if any(math.isnan(value or 0) for value in given.values()):
            raise Refused("A figure must be a number, not NaN.")
        if any(set(name) & set("=;,") for name in given):
            raise Refused("A figure's name cannot hold a comma, a semicolon or an equals sign.")
        if len(run.figures) > MAX_CUSTOM_METRICS:
            raise Refused(f"A run can have {MAX_CUSTOM_METRICS} figures.")
        run.save(update_fields=["figures"])


def set_dev_size(run: Run, user: User, typed: Mapping[str, object]) -> None:
    """Set the size or error rate of a dev split that was imported as errors only.

    An empty `dev_size` or `error_rate` is removed. One that is left out of `typed` keeps its value,
    unless the other now contradicts it.
    """
    stated = parse_options(typed)
    with writing(run.project_id):
        dev = run.splits.filter(name="dev", errors_only=True).first()
        if dev is None:
            raise Refused("This run's dev file has its correct examples too, so its size is known.")
        for sheet in dev.sheets.all():
            check_not_signed_off(sheet)
        size = stated.dev_size if "dev_size" in typed else dev.examples
        error_rate = stated.error_rate if "error_rate" in typed else dev.stated_error_rate
        if size is None and error_rate is None:
            raise Refused("Give the size of dev, or its error rate.")
        if not _is_consistent(dev.errors, size, error_rate):
            size, error_rate = stated.dev_size, stated.error_rate
        set_size_and_rate(dev, size, error_rate)
        dev.save(update_fields=["examples", "stated_error_rate"])
        log_sheet_change(dev.sheets.all(), user, {"dev_size": size, "error_rate": error_rate})


def set_size_and_rate(split: Split, size: int | None, error_rate: float | None) -> None:
    if error_rate == 1:
        raise Refused("The error rate must be below 1. For 1%, write 0.01 or 1%.")
    if not _is_consistent(split.errors, size, error_rate):
        if size and error_rate and size > split.errors:
            raise Refused(
                f"The dev size and the error rate do not fit together: {100 * error_rate:g}% of "
                f"{size:,} examples is {round(size * error_rate):,}, but the file holds "
                f"{split.errors:,} errors. Correct one of them, or give only one."
            )
        raise Refused(
            f"The file holds {split.errors:,} errors, too many for a dev size of {size:,}. "
            "The size counts every dev example, right or wrong."
        )
    split.examples, split.stated_error_rate = size, error_rate


def _is_consistent(errors: int, size: int | None, error_rate: float | None) -> bool:
    """Return whether a dev set of that size and error rate can have this many errors."""
    if size is None:
        return True
    return size > errors if error_rate is None else size * error_rate + 0.5 >= errors
