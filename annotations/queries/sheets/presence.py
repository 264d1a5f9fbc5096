from dataclasses import dataclass

from django.utils import timezone

from annotations.models import Opinion, Presence, Sheet, User


@dataclass(frozen=True)
class Person:
    username: str
    position: int
    column: str
    holds: list[int]


def teammates_present(sheet: Sheet, user: User) -> list[Person]:
    """Who else is here, on which cell, and which rows are leased to them."""
    here = Presence.objects.filter(sheet=sheet, expires_at__gt=timezone.now()).exclude(user=user)
    people = list(here.order_by("id").values_list("user__username", "position", "column", "holds"))
    # The cursor follows the keys, so its column would give away a tag or an opinion.
    owed = Opinion.objects.filter(row__sheet__project=sheet.project_id, covers__isnull=True)
    blind = bool(people) and owed.exists()
    return [
        Person(username, position, "position" if blind else column, holds)
        for username, position, column, holds in people
    ]
