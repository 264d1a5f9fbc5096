"""The overview of all projects, and the progress and activity on the Review page."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import TruncDate

from annotations import models
from annotations.models import Job, Project, Sheet, User
from annotations.queries.operations.jobs import worker_is_alive
from annotations.queries.projects.projects import members_of
from annotations.queries.projects.runs import describe_run, newest_runs
from annotations.results.findings import ReportContent
from annotations.results.projects import RunSummary
from annotations.stats.sheets.pace import seconds_per_row
from annotations.wording.findings.leaders import leading_names
from annotations.wording.numbers import plural

MAX_ACTIVITIES = 15
# What a person did to a row, and the changes in the log that say so.
ACTIVITIES = {
    "reviewed": Q(after__reviewed=True),
    "took back the review of": Q(after__reviewed=False, before__reviewed=True),
    "tagged": Q(after__value=True),
    "removed a tag from": Q(before__value=True),
    "rechecked": Q(after__value=False, before__value=None),
    "judged the label of": Q(after__has_key="verdict"),
    "commented on": Q(after__has_key="comment"),
    "gave a second opinion on": Q(after__opinion="given"),
    "settled": Q(after__settled=True),
}


@dataclass(frozen=True)
class ProjectOverview:
    """A project with its newest run. The report is withheld while the reader owes opinions."""

    project: Project
    run: RunSummary | None
    report: ReportContent | None
    leading: list[str]
    signed_off: bool
    owes_opinions: bool


@dataclass(frozen=True)
class MemberProgress:
    """`errors` and `controls` count the rows that they reviewed in this split."""

    username: str
    has_left: bool
    errors: int
    controls: int
    in_all_runs: int
    last_review: datetime | None
    seconds_per_row: float | None


class Activity(NamedTuple):
    who: str | None
    time: datetime
    what: str


def project_overviews(projects: QuerySet[Project], reader: User) -> list[ProjectOverview]:
    runs = {run.project_id: describe_run(run) for run in newest_runs(projects)}
    sheets = [run.sheet for run in runs.values() if run.sheet]
    reports = models.Report.objects.filter(sheet__in=sheets, layout=models.Report.LAYOUT)
    frozen = dict(models.SignOff.objects.filter(sheet__in=sheets).values_list("sheet", "figures"))
    stored = dict(reports.values_list("sheet", "figures")) | frozen
    owed = models.Opinion.objects.filter(author=reader, covers__isnull=True)
    owing = set(owed.values_list("row__sheet__project", flat=True))
    overviews = []
    for project in projects:
        run, owes = runs.get(project.id), project.id in owing
        sheet = run.sheet if run and not owes else None
        report = msgspec.convert(stored[sheet], ReportContent) if sheet in stored else None
        leading = leading_names(report) if report else []
        overviews.append(ProjectOverview(project, run, report, leading, sheet in frozen, owes))
    return overviews


def member_progress(sheet: Sheet) -> list[MemberProgress]:
    """A line for each member, and for each former member whose reviews remain."""
    reviews = models.Row.objects.filter(
        sheet__project=sheet.project_id, reviewed=True, reviewed_by__isnull=False
    ).values_list("reviewed_by__username", "sheet__split", "sheet__kind", "reviewed_at")
    members = [member.user.username for member in members_of(sheet.project_id)]
    times, in_split = defaultdict(list), Counter[tuple[str, str]]()
    for name, split, kind, time in reviews:
        if time:
            times[name].append(time)
            in_split[name, kind] += split == sheet.split_id
    return [
        MemberProgress(
            username=name,
            has_left=name not in members,
            errors=in_split[name, Sheet.Kind.ERRORS],
            controls=in_split[name, Sheet.Kind.CORRECT],
            in_all_runs=len(times[name]),
            last_review=max(times[name], default=None),
            seconds_per_row=seconds_per_row([time.timestamp() for time in times[name]]),
        )
        for name in [*members, *sorted(times.keys() - members)]
    ]


def recent_activity(sheet: Sheet) -> list[Activity]:
    """The project's events, and a line for each person's day on this sheet or its controls."""
    log = models.Change.objects.filter(sheet__split=sheet.split_id, row__isnull=False)
    # A change with "by" was made by a merge or the like, and not by a person tagging.
    by_people = log.exclude(after__has_key="by")
    days = by_people.values_list("author__username", "sheet__kind", TruncDate("created_at"))
    counts = {
        f"rows_{n}": Count("row", distinct=True, filter=changes)
        for n, changes in enumerate(ACTIVITIES.values())
    }
    newest = days.annotate(time=Max("created_at"), **counts).order_by("-time")
    lines = []
    for who, kind, _, time, *rows in newest[:MAX_ACTIVITIES]:
        done = [f"{verb} {plural(n, 'row')}" for verb, n in zip(ACTIVITIES, rows, strict=True) if n]
        if done:
            where = " among the correct examples" if kind == Sheet.Kind.CORRECT else ""
            lines.append(Activity(who, time, ", ".join(done) + where))
    events = models.Event.objects.filter(project=sheet.project_id).order_by("-id")
    newest_events = events.values_list("user__username", "created_at", "what")[:MAX_ACTIVITIES]
    lines += map(Activity._make, newest_events)
    return sorted(lines, key=lambda line: line.time, reverse=True)[:MAX_ACTIVITIES]


def background_work(project_id: int) -> dict[str, Any]:
    """Finished reports are routine, so only other jobs and unfinished or failed ones are listed."""
    jobs = Job.objects.filter(project=project_id)
    jobs = jobs.exclude(kind__in=Job.ROUTINE_KINDS, state=Job.State.DONE)
    return {
        "jobs": list(jobs.select_related("run").order_by("-id")[:8]),
        "workers": {lane: worker_is_alive(lane) for lane in Job.LANES},
    }
