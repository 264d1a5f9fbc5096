"""Time every page, request and command: python -m tests.benchmarks.everything [SHAPE ...]

The shapes are the projects in large_projects.py.
--postgres uses PostgreSQL. A read is timed after any worker that it needs has finished.
"""

import itertools
import os
import sys
import tempfile
from contextlib import ExitStack

import django
import httpx
from django.urls import reverse

from tests.benchmarks.harness import median_ms, seconds, timed
from tests.benchmarks.large_projects import SHAPES
from tests.support import services
from tests.support.rest import wait_for
from tests.support.server import Installation, submit
from tests.support.urls import URLS

READ_TARGET_MS = 200
# These return a whole file, so the time target does not apply.
NO_TARGET = ("api:export", "api:run-export", "api:schema")
# URLs with these arguments work only once, so they cannot be timed.
SINGLE_USE = ("link", "invitation", "reset")


def urls_to_read(rest, sheet, earlier, has_media):
    """Return each URL that serves GET, and the slowest filters of rows, by name."""
    audit, trial = rest.audit(sheet.run, "blackbox"), rest.post(f"runs/{sheet.run}/trials/")["id"]
    project, run = sheet.project, sheet.run
    category = rest.get(f"projects/{project}/categories/")["results"][0]["id"]
    arguments = {
        None: [],
        "two_runs": [earlier, run],
        "sheet_page": [sheet.id, "html"],
        "open_audit": [audit],
        "failed_audit": [audit],
        "errors_only": [run],
        "job": [1],
        "trial": [trial],
        "category": [category],
    }
    for name, pk in {"project": project, "run": run, "sheet": sheet.id, "audit": audit}.items():
        arguments |= {name: [pk], f"{name}_file": [pk, "csv"]}
    query = f"?example={sheet.ids()[0]}&label=class 1&position=0"
    need_query = (
        "api:history",
        "api:references",
        "api:media",
        "api:audit-media",
        "api:trial-media",
    )
    urls = {
        name: reverse(name, args=arguments[target]) + query * (name in need_query)
        for name, (target, methods) in URLS.items()
        if "GET" in methods and target not in SINGLE_USE and (has_media or "media" not in name)
    }
    urls["api:export"] += "?scope=all"
    urls["api:merge"] += f"?into={category + 1}&sheet={sheet.id}"
    urls["api:what-if"] += f"?category={category}&category={category + 1}"
    for row_filter in (
        "search=late&ordering=inputs.text",
        f"category={category}",
        "reviewed=false",
        "ordering=comments",
        "ordering=suspect",
        f"ordering=like.{category}",
        f"against={earlier}&other_right=true",
    ):
        urls[f"rows?{row_filter}"] = f"{urls['api:rows']}?scope=all&{row_filter}"
    urls["order?scope=all"] = f"{urls['api:order']}?scope=all"
    return urls


def time_read(browser, url):
    """Return the first response's time, with any wait for a worker, and the later median, in ms."""

    def ready():
        response = browser.get(url)
        assert response.status_code < 400, (url, response.text[:300])
        return response.status_code != 202 and b"Working out the figures" not in response.content

    return 1000 * seconds(lambda: wait_for(ready, 300)), median_ms(lambda _: browser.get(url), 3)


def writes_to_time(rest, sheet):
    example, numbers = sheet.ids()[0], itertools.count()
    category = sheet.category("Timed")

    def flip():
        sheet.tag([example], category, bool(next(numbers) % 2))

    return {
        "save and report": lambda: (flip(), sheet.report()),
        "save a tag": flip,
        "new category": lambda: sheet.category(f"New {next(numbers)}"),
        "draw": lambda: rest.post(f"{sheet.path}draw/", size=len(sheet.ids()) + 1),
        "sign off and reopen": lambda: (
            rest.post(f"{sheet.path}sign-off/", note="Timed"),
            rest.http.delete(f"{sheet.path}sign-off/").raise_for_status(),
        ),
    }


def measure(shape, database):
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, EYEBALL_DATABASE_URL=database) as eyeball,
        httpx.Client(trust_env=False, follow_redirects=True, timeout=300) as browser,
    ):
        rest = eyeball.serve().rest()
        submit(browser, eyeball.link)
        sheet, earlier = shape.build(rest)
        for name, path in urls_to_read(rest, sheet, earlier, shape.photos).items():
            yield name, *time_read(browser, eyeball.address + path), name not in NO_TARGET
        for name, write in writes_to_time(rest, sheet).items():
            yield name, 1000 * seconds(write), median_ms(lambda _, write=write: write(), 3), False
        for command in (
            "--help",
            "report",
            "compare",
            "export out.csv",
            "backup all.zip",
            "status",
        ):
            elapsed, finished = timed(eyeball.run, *command.split())
            assert not finished.stderr, finished.stderr
            yield f"eyeball {command}", 1000 * elapsed, 1000 * elapsed, False


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    missed = False
    with ExitStack() as stack:
        postgres = "--postgres" in sys.argv and stack.enter_context(services.postgres())
        for name in [word for word in sys.argv[1:] if word != "--postgres"] or SHAPES:
            print(f"\n{name:<46}first, ms  later, ms")
            database = postgres.new_database() if postgres else ""
            for label, first, later, has_target in measure(SHAPES[name], database):
                missed |= (is_slow := has_target and later > READ_TARGET_MS)
                print(f"{label:<46}{first:>9.0f}{later:>11.0f}{'  MISSED' * is_slow}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
