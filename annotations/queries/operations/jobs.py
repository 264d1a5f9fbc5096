from typing import Any

from annotations.models import Job
from annotations.store.process_locks import shared_locks


def lane_lock(lane: str) -> str:
    """Return the name of the lock that workers hold while they take this lane's jobs."""
    return f"lane-{lane}"


def worker_is_alive(lane: str) -> bool:
    return shared_locks().is_held(lane_lock(lane))


def describe_job(job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "state": job.state,
        "progress": job.progress,
        "error": job.error or None,
        "run": job.run_id,
        "result": job.result,
        "no_worker": job.state in Job.UNFINISHED and not worker_is_alive(job.lane),
    }


def queued_jobs(lane: str) -> list[tuple[int, str]]:
    queued = Job.objects.filter(state=Job.State.QUEUED, kind__in=Job.LANES[lane])
    return list(queued.order_by("id").values_list("id", "kind"))


def unfinished_imports(project_id: int) -> list[Job]:
    jobs = Job.objects.filter(project_id=project_id, kind=Job.Kind.IMPORT, state__in=Job.UNFINISHED)
    return list(jobs.select_related("run"))
