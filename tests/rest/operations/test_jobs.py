from io import BytesIO

from python_calamine import CalamineWorkbook

from annotations.actions.imports.import_file import import_upload
from annotations.actions.operations import jobs
from annotations.errors import Refused
from annotations.models import Job
from annotations.tasks.jobs import attempt
from tests.support import files
from tests.support.panics import workbook_with_an_impossible_date


def die_holding(job_id):
    with jobs.claimed(job_id) as job:
        pass
    jobs.recover_jobs()
    return job


def test_only_one_worker_gets_a_job_and_a_live_one_keeps_it(owner, project):
    job = owner.upload(project, files.predictions()).json()["job"]
    with jobs.claimed(job) as first:
        Job.objects.update(touched_at="2000-01-01T00:00Z")
        jobs.recover_jobs()
        with jobs.claimed(job) as second:
            assert (first.id, second) == (job, None)
        # The second worker's release has left the first one's lock in place.
        jobs.recover_jobs()
        assert owner.get(f"jobs/{job}/")["state"] == "running"


def test_a_panic_in_a_library_fails_that_job(owner, project):
    def read_a_bad_date(job):
        book = CalamineWorkbook.from_filelike(BytesIO(workbook_with_an_impossible_date()))
        book.get_sheet_by_index(0, load_merged_cells=False).to_python()

    job = owner.upload(project, files.predictions()).json()["job"]
    attempt(job, read_a_bad_date)
    assert owner.get(f"jobs/{job}/")["error"].startswith("The job failed (PanicException).")


def test_the_job_of_a_dead_worker_runs_again_and_counts_once(owner, project, stored_files):
    accepted = owner.upload(project, files.predictions()).json()
    slow = die_holding(accepted["job"])
    try:
        import_upload(slow)
    except Refused as refusal:
        jobs.fail_job(slow, str(refusal))
    assert owner.finished(accepted["job"])["state"] == "done"
    assert owner.get(f"runs/{accepted['id']}/")["splits"]["dev"]["errors"] == 10
    assert len([file for file in stored_files() if file.name == "errors.parquet"]) == 1


def test_a_job_that_kills_every_worker_fails_in_the_end(owner, project, stored_files):
    job = owner.upload(project, files.predictions()).json()["job"]
    for _ in range(jobs.MAX_ATTEMPTS):
        die_holding(job)
    assert "short of memory" in owner.get(f"jobs/{job}/")["error"]
    assert stored_files() == []


def test_a_report_whose_worker_died_is_computed_again(sheet):
    sheet.review(sheet.ids())
    die_holding(Job.objects.get(state="queued").id)
    assert sheet.report()["reviewed"] == 10


def test_a_run_deleted_before_its_import_stays_deleted(owner, project, stored_files):
    accepted = owner.upload(project, files.predictions()).json()
    owner.http.delete(f"runs/{accepted['id']}/")
    assert owner.finished(accepted["job"])["state"] == "failed"
    assert stored_files() == []
