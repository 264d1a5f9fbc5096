"""A job can finish while a page is being built. The page must then show its result, or reload."""

from itertools import count

import pytest
from django.db import connection

from tests.support import files


def start_import(owner):
    project = owner.project()
    return project, owner.upload(project, files.predictions()).json()["id"]


def project_page(owner):
    project, _ = start_import(owner)
    return f"/projects/{project}/", "Open sheet"


def run_page(owner):
    _, run = start_import(owner)
    return f"/runs/{run}/", "open to view"


def audit_page(owner):
    run = owner.run(eyeball="0.5")["id"]
    audit = owner.post(f"runs/{run}/audits/", part="blackbox", size=2)["id"]
    return f"/audits/{audit}/", "<fieldset"


@pytest.mark.parametrize("start_job", [project_page, run_page, audit_page])
def test_a_page_misses_no_job_that_finishes_while_it_is_built(owner, visit, start_job):
    browser = visit(owner)

    def check(finish_at):
        """Finish the job before that query of the job table. Return whether the page made it."""
        path, result = start_job(owner)
        queries = count()

        def work_first(execute, sql, *arguments):
            if 'FROM "annotations_job"' in sql and next(queries) == finish_at:
                owner.work()
            return execute(sql, *arguments)

        with connection.execute_wrapper(work_first):
            page = browser.get(path).text
        assert result in page or 'id="await-job"' in page
        return next(queries) > finish_at

    assert next(number for number in count() if not check(number)) > 0
