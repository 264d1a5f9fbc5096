from typing import Any

from django.utils import timezone

from annotations.models import Opinion, Presence, Sheet, User


def teammates_present(sheet: Sheet, user: User) -> list[dict[str, Any]]:
    """Who else is here, on which cell, and which rows are kept for them."""
    here = Presence.objects.filter(sheet=sheet, expires_at__gt=timezone.now()).exclude(user=user)
    people = list(here.order_by("id").values_list("user__username", "position", "column", "holds"))
    # The cursor follows the keys, so its column would give away a tag or an opinion.
    owed = Opinion.objects.filter(row__sheet__project=sheet.project_id, covers__isnull=True)
    blind = bool(people) and owed.exists()
    return [
        {
            "username": username,
            "position": at,
            "column": "position" if blind else column,
            "holds": holds,
        }
        for username, at, column, holds in people
    ]
