"""What a lead looks over: every project at a glance, and the work inside one."""

from collections import Counter, defaultdict
from typing import Any

import msgspec
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import TruncDate

from annotations.models import (
    Change,
    Event,
    Job,
    Opinion,
    Project,
    Report,
    Row,
    Sheet,
    SignOff,
    User,
)
from annotations.queries.operations.jobs import worker_is_alive
from annotations.queries.projects.projects import members_of
from annotations.queries.projects.runs import describe_run, newest_runs
from annotations.results.findings import ReportContent
from annotations.stats.sheets.pace import seconds_per_row
from annotations.wording.findings.leaders import leading_names
from annotations.wording.numbers import count

RECENT = 15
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


def project_overviews(projects: QuerySet[Project], reader: User) -> list[dict[str, Any]]:
    """Each project with its newest run and that run's report, unless the reader owes opinions."""
    runs = {run.project_id: describe_run(run) for run in newest_runs(projects)}
    sheets = [run.sheet for run in runs.values() if run.sheet]
    figures = dict(
        Report.objects.filter(sheet__in=sheets, layout=Report.LAYOUT).values_list(
            "sheet", "figures"
        )
    )
    frozen = dict(SignOff.objects.filter(sheet__in=sheets).values_list("sheet", "figures"))
    owing = set(
        Opinion.objects.filter(author=reader, covers__isnull=True).values_list(
            "row__sheet__project", flat=True
        )
    )
    lines = []
    for project in projects:
        run = runs.get(project.id)
        sheet = run.sheet if run and project.id not in owing else None
        stored = (figures | frozen).get(sheet) if sheet else None
        report = msgspec.convert(stored, ReportContent) if stored else None
        lines.append(
            {
                "project": project,
                "run": run,
                "report": report,
                "leading": report and leading_names(report),
                "signed_off": sheet in frozen,
                "owes_opinions": project.id in owing,
            }
        )
    return lines


def member_progress(sheet: Sheet) -> list[dict[str, Any]]:
    """Each person's standing reviews, on this run and in the whole project, even if they left."""
    reviews = Row.objects.filter(
        sheet__project=sheet.project_id,
        reviewed=True,
        reviewed_by__isnull=False,
        reviewed_at__isnull=False,
    )
    members = [member.user.username for member in members_of(sheet.project_id)]
    times, here = defaultdict(list), Counter[tuple[str, str]]()
    for name, split, kind, time in reviews.values_list(
        "reviewed_by__username", "sheet__split", "sheet__kind", "reviewed_at"
    ):
        times[name].append(time)
        here[name, kind] += split == sheet.split_id
    return [
        {
            "username": name,
            "has_left": name not in members,
            "errors": here[name, Sheet.Kind.ERRORS],
            "controls": here[name, Sheet.Kind.CORRECT],
            "in_all": len(times[name]),
            "last": max((time for time in times[name] if time), default=None),
            "pace": seconds_per_row([time.timestamp() for time in times[name] if time]),
        }
        for name in [*members, *sorted(times.keys() - members)]
    ]


def recent_activity(sheet: Sheet) -> list[dict[str, Any]]:
    """The project's decisions, and a line for each person's day on this sheet or its controls."""
    log = Change.objects.filter(sheet__split=sheet.split_id, row__isnull=False)
    # A change with "by" comes from a merge or the like, and is nobody's tagging.
    days = log.exclude(after__has_key="by").values_list(
        "author__username", "sheet__kind", TruncDate("created_at")
    )
    counts = {
        f"rows_{n}": Count("row", distinct=True, filter=changes)
        for n, changes in enumerate(ACTIVITIES.values())
    }
    newest = days.annotate(time=Max("created_at"), **counts).order_by("-time")[:RECENT]
    lines: list[dict[str, Any]] = []
    for who, kind, _, time, *rows in newest:
        what = ", ".join(
            f"{words} {count(n)} row{'' if n == 1 else 's'}"
            for words, n in zip(ACTIVITIES, rows, strict=True)
            if n
        )
        where = " among the correct examples" if what and kind == Sheet.Kind.CORRECT else ""
        lines.append({"who": who, "time": time, "what": what + where})
    events = Event.objects.filter(project=sheet.project_id).order_by("-id")[:RECENT]
    lines += [
        {"who": who, "time": time, "what": what}
        for who, time, what in events.values_list("user__username", "created_at", "what")
    ]
    return sorted(
        (line for line in lines if line["what"]), key=lambda line: line["time"], reverse=True
    )[:RECENT]


def background_work(project_id: int) -> dict[str, Any]:
    """Finished reports are routine, so only other jobs and unfinished or failed ones are listed."""
    jobs = Job.objects.filter(project=project_id).exclude(
        kind__in=Job.ROUTINE_KINDS, state=Job.State.DONE
    )
    return {
        "jobs": list(jobs.select_related("run").order_by("-id")[:8]),
        "workers": {lane: worker_is_alive(lane) for lane in Job.LANES},
    }
