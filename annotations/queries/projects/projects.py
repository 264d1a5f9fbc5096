import re
from typing import Any

from django.db.models import Q, QuerySet

from annotations import access
from annotations.errors import Refused
from annotations.models import Membership, Project, Role, Split, User
from annotations.models.projects import TRASH_RETENTION

NOT_PART_OF_A_NAME = re.compile(r"[\s\"'`«»\u2018-\u201f]")


def describe_project(project: Project) -> dict[str, Any]:
    fields = ("id", "name", "eyeball_fraction", "allowed_origins")
    return {field: getattr(project, field) for field in fields}


def describe_trash_item(deleted: Project) -> dict[str, Any]:
    until = deleted.deleted_at and deleted.deleted_at + TRASH_RETENTION
    return {
        "id": deleted.id,
        "name": deleted.name,
        "run_of": deleted.bin_of_id,
        "kept_until": until,
    }


def members_of(project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project_id=project_id).select_related("user").order_by("id")


def project_named(user: User, name: str) -> Project | None:
    """If none has exactly that name, letter case, spaces and quotes do not matter."""
    projects = list(access.projects_of(user))
    found = [each for each in projects if each.name == name] or [
        each for each in projects if _plain(each.name) == _plain(name)
    ]
    if len(found) > 1:
        raise Refused(f"Several of your projects are named “{name}”. Rename one in the browser.")
    return found[0] if found else None


def _plain(name: str) -> str:
    return NOT_PART_OF_A_NAME.sub("", name).casefold()


def splits_with_same_examples(user: User, digests: dict[str, str]) -> QuerySet[Split]:
    """Those with the same ids and labels in projects that the user owns, newest project first."""
    owned = Project.objects.filter(
        memberships__user=user, memberships__role=Role.OWNER, deleted_at=None
    )
    same = Split.objects.filter(run__project__in=owned, digest__in=digests.values())
    return same.select_related("run__project").order_by("-run__project_id", "-id")


def splits_including_trash(project_id: int) -> QuerySet[Split]:
    """Also those of runs that can still be brought back, whose sealed examples stay sealed."""
    return Split.objects.filter(Q(run__project=project_id) | Q(run__project__bin_of=project_id))
