"""What a lead looks over: every project at a glance, and the work inside one."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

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
from annotations.queries.conclusions import leading
from annotations.queries.jobs import worker_is_alive
from annotations.queries.projects import members_of
from annotations.queries.runs import describe_run, newest_runs
from annotations.stats.pace import seconds_per_row

RECENT = 15
RECENT_CHANGES = 300
ACTIVITY_WORDS = {
    "reviewed": "reviewed",
    "category": "tagged",
    "verdict": "judged the label of",
    "comment": "commented on",
    "settled": "settled",
}


def portfolio(projects: QuerySet[Project], reader: User) -> list[dict[str, Any]]:
    """Each project with its newest run and that run's report, unless the reader owes opinions."""
    runs = {run.project_id: describe_run(run) for run in newest_runs(projects)}
    sheets = [run["sheet"] for run in runs.values() if run["sheet"]]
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
        sheet = run["sheet"] if run and project.id not in owing else None
        report = (figures | frozen).get(sheet) if sheet else None
        lines.append(
            {
                "project": project,
                "run": run,
                "report": report,
                "leading": report and leading(report),
                "signed_off": sheet in frozen,
                "owes_opinions": project.id in owing,
            }
        )
    return lines


def members_work(sheet: Sheet) -> list[dict[str, Any]]:
    """Each member's reviews, on this run and in the whole project."""
    reviews = Row.objects.filter(
        sheet__project=sheet.project_id, reviewed=True, reviewed_at__isnull=False
    )
    done = defaultdict(list)
    for user, split, time in reviews.values_list("reviewed_by", "sheet__split", "reviewed_at"):
        done[user].append((split, time))
    return [
        {
            "username": member.user.username,
            "here": sum(split == sheet.split_id for split, _ in done[member.user_id]),
            "in_all": len(done[member.user_id]),
            "last": max((time for _, time in done[member.user_id] if time), default=None),
            "pace": seconds_per_row([time.timestamp() for _, time in done[member.user_id] if time]),
        }
        for member in members_of(sheet.project_id)
    ]


def recent_activity(sheet: Sheet) -> list[dict[str, Any]]:
    """Owners' decisions, and this sheet's edits with a person's run of them on one line."""
    lines: list[dict[str, Any]] = []
    log = Change.objects.filter(sheet=sheet, row__isnull=False).order_by("-revision", "-id")
    for who, time, row, after in log.values_list("author__username", "created_at", "row", "after")[
        :RECENT_CHANGES
    ]:
        if "by" in after:
            # A merge or the like, which is nobody's tagging.
            continue
        if not lines or lines[-1]["who"] != who:
            lines.append({"who": who, "time": time, "rows": defaultdict(set)})
        for key in ACTIVITY_WORDS.keys() & after.keys():
            lines[-1]["rows"][key].add(row)
    for line in lines:
        counts = [(words, len(line["rows"][key])) for key, words in ACTIVITY_WORDS.items()]
        line["what"] = ", ".join(
            f"{words} {n} row{'' if n == 1 else 's'}" for words, n in counts if n
        )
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
        kind__in=Job.ROUTINE, state=Job.State.DONE
    )
    return {
        "jobs": list(jobs.select_related("run").order_by("-id")[:8]),
        "workers": {lane: worker_is_alive(lane) for lane in Job.LANES},
    }
