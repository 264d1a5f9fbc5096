"""Template filters. They only format values, and calculate nothing."""

from datetime import datetime, timedelta

from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.timesince import timesince

from annotations.models import User
from annotations.wording import markdown, numbers

register = template.Library()
for name in (
    "amount", "change", "count", "measure", "measure_range", "p_value", "percent", "points",
    "points_range", "share", "share_range", "signed",
):  # fmt: skip
    register.filter(name, getattr(numbers, name))
register.filter("markdown", markdown.inert)


@register.filter
def named_texts(inputs: dict[str, object], longest: int) -> str:
    """Write a paragraph for each input. A template loop is too slow for hundreds of columns."""
    texts = ((name, str(value)) for name, value in inputs.items())
    cut = ((name, text[:longest] + "…" * (len(text) > longest)) for name, text in texts)
    paragraph = '<p class="input-text" dir="auto"><small class="under">{}</small>{}</p>'
    return format_html_join("", paragraph, cut)


@register.filter
def ago(time: datetime) -> str:
    return "just now" if timezone.now() - time < timedelta(minutes=1) else f"{timesince(time)} ago"


@register.filter
def typed_percent(share: float | None) -> str:
    """Write a percentage without rounding, so that saving the form does not change it."""
    return "" if share is None else f"{100 * share:.12g}%"


@register.filter
def browser_storage(user: User) -> str:
    """Return the prefix of the local storage keys that hold this user's unsent edits."""
    return f"{settings.SESSION_COOKIE_NAME}:{user.id}:"
