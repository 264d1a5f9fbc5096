"""What an owner needs to know about a project's imports, before and after they run."""

from collections.abc import Collection, Mapping

from annotations.models import Job, Split

SHOWN_FAILURES = 5


def failed_imports(project_id: int) -> list[Job]:
    """Newest first, without those that were dismissed or have since been done again with success.

    The messages can quote any row of a file, so they are for owners.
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
    return failed[:SHOWN_FAILURES]


def taken_run_names(
    project_id: int, models: Mapping[str | None, Collection[str]]
) -> dict[str, str]:
    """The names that a file cannot be imported under, each with the reason.

    `models` has the splits of each of the file's models. Of several models, each becomes a run
    whose name is the given one and its own.
    """
    taken = {}
    for run, split in Split.objects.filter(run__project=project_id).values_list(
        "run__name", "name"
    ):
        for model, splits in models.items():
            ending = f" {' '.join(model.split())}" if model else ""
            if split in splits and run.endswith(ending):
                taken[run.removesuffix(ending)] = (
                    f"The run “{run}” already has a {split} split. Choose another run name. To "
                    "give that run its images or sounds, add them on its page."
                )
    return taken
