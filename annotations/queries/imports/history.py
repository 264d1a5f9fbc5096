"""A project's past imports: which ones failed, and which run names they have used."""

from collections.abc import Collection, Mapping

from annotations.models import Job, Split

MAX_FAILURES_SHOWN = 5


def failed_imports(project_id: int) -> list[Job]:
    """Return the newest failures that were neither dismissed nor retried with success.

    Their messages can quote any row of a file, so show them to owners only.
    """
    imports = Job.objects.filter(project=project_id, kind=Job.Kind.IMPORT)
    ended = imports.exclude(state__in=Job.UNFINISHED).order_by("-id")
    failed, succeeded = [], set()
    for job in ended:
        upload = tuple(map(job.arguments.get, ("filename", "name", "media_of")))
        if job.state == Job.State.DONE:
            succeeded.add(upload)
        elif upload not in succeeded and not job.arguments.get("dismissed"):
            failed.append(job)
    return failed[:MAX_FAILURES_SHOWN]


def taken_run_names(
    project_id: int, models: Mapping[str | None, Collection[str]]
) -> dict[str, str]:
    """Return the run names that a file cannot be imported under, each with the reason.

    `models` has the split names of each model in the file. If there are several models, each run is
    named with the given name followed by the model's.
    """
    taken = {}
    existing = Split.objects.filter(run__project=project_id)
    for run, split in existing.values_list("run__name", "name"):
        for model, splits in models.items():
            suffix = f" {' '.join(model.split())}" if model else ""
            if split in splits and run.endswith(suffix):
                taken[run.removesuffix(suffix)] = (
                    f"The run “{run}” already has a {split} split. Choose another run name. To "
                    "give that run its images or sounds, add them on its page."
                )
    return taken
