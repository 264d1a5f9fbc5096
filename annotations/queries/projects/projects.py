import re

from django.db.models import Q, QuerySet

from annotations import access
from annotations.errors import Refused
from annotations.models import Membership, Project, Role, Row, Split, User
from annotations.models.projects import TRASH_RETENTION
from annotations.results.projects import TrashItem

SPACES_AND_QUOTES = re.compile(r"[\s\"'`«»\u2018-\u201f]")


def describe_trash_item(deleted: Project) -> TrashItem:
    assert deleted.deleted_at
    kept_until = deleted.deleted_at + TRASH_RETENTION
    return TrashItem(deleted.id, deleted.name, deleted.bin_of_id, kept_until)


def members_of(project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project_id=project_id).select_related("user").order_by("id")


def project_named(user: User, name: str) -> Project | None:
    """Find the project with exactly that name, or else ignore case, spaces and quotes."""
    projects = list(access.projects_of(user))
    exact = [project for project in projects if project.name == name]
    matches = exact or [each for each in projects if _normalise(each.name) == _normalise(name)]
    if len(matches) > 1:
        raise Refused(f"Several of your projects are named “{name}”. Rename one in the browser.")
    return matches[0] if matches else None


def _normalise(name: str) -> str:
    return SPACES_AND_QUOTES.sub("", name).casefold()


def splits_with_same_examples(user: User, digests: dict[str, str]) -> QuerySet[Split]:
    """Return the splits with the same ids and labels in the user's own projects, newest first."""
    owned = user.memberships.filter(role=Role.OWNER, project__deleted_at=None).values("project")
    same = Split.objects.filter(run__project__in=owned, digest__in=digests.values())
    return same.select_related("run__project").order_by("-run__project_id", "-id")


def splits_including_trash(project_id: int) -> QuerySet[Split]:
    """Include the runs in the trash, whose sealed examples must stay sealed."""
    return Split.objects.filter(Q(run__project=project_id) | Q(run__project__bin_of=project_id))


def has_marks(project_id: int) -> bool:
    return Row.objects.filter(sheet__split__in=splits_including_trash(project_id)).exists()
