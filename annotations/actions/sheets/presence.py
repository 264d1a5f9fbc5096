"""Who is on a sheet, and the leases that keep two people from tagging the same row."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from annotations.actions.locks import writing
from annotations.actions.sheets.opinions import record_rows_seen
from annotations.actions.sheets.rows import upsert
from annotations.models import Presence, Sheet, User
from annotations.queries.sheets.presence import teammates_present

LEASE = timedelta(seconds=30)
LEASED_ROWS = 3


def update_presence(
    sheet: Sheet,
    user: User,
    position: int | None,
    column: str,
    wants: Sequence[int],
    keeps: Sequence[int] = (),
    shown: Sequence[int] = (),
    sent_at: int | None = None,
) -> list[int]:
    """Record where someone is, and lease them the first wanted rows that are still free.

    The rows in `keeps` have edits that are still on their way, and stay leased too. No position
    means that they have left. A lease only affects which row comes next, and blocks no edit.
    Requests can overtake each other, so one is not stored if its `sent_at`, by the browser's
    clock, is from before the user left.
    """
    left_at_key = f"left-sheet:{sheet.id}:{user.id}"
    if position is None and sent_at:
        cache.set(left_at_key, sent_at, LEASE.total_seconds())
    with writing(sheet.project_id):
        if shown:
            record_rows_seen(sheet, user, shown)
        taken = {held for other in teammates_present(sheet, user) for held in other.holds}
        # Their browser may not have heard yet that a teammate finished a row.
        finished = sheet.rows.filter(position__in=[*wants, *keeps], reviewed=True)
        taken.update(finished.values_list("position", flat=True))
        leased = [wanted for wanted in wants if wanted not in taken][:LEASED_ROWS]
        if position is not None and sent_at and sent_at <= cache.get(left_at_key, 0):
            return leased
        here = Presence(
            sheet=sheet,
            user=user,
            position=position or 0,
            column=column,
            holds=leased + sorted({*keeps} - taken - {*leased}),
            expires_at=timezone.now() + (timedelta() if position is None else LEASE),
        )
        upsert(Presence, [here], ["sheet", "user"], ["position", "column", "holds", "expires_at"])
    return leased
