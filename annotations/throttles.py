"""Rate limits. They count in Django's in-memory cache, so each web process counts for itself."""

from typing import Any
from urllib.parse import quote

from django.core.cache import cache
from rest_framework.throttling import BaseThrottle


class MinuteThrottle(BaseThrottle):
    """Allow `limit` requests a minute, by default for each client address.

    It keeps one counter. DRF's `SimpleRateThrottle` pickles the time of every earlier request on
    each new one, which at the limit of a REST account would slow every save.
    """

    def __init__(self, scope: str, limit: int) -> None:
        self.scope, self.limit = scope, limit

    def allow_request(self, request: Any, view: Any = None) -> bool:
        return self.allow(quote(self.get_ident(request) or "")[:100])

    def allow(self, ident: object) -> bool:
        key = f"throttle:{self.scope}:{ident}"
        try:
            count = cache.incr(key)
        except ValueError:  # The first request of a minute, unless another thread is faster.
            count = 1 if cache.add(key, 1, self.wait()) else cache.incr(key)
        return count <= self.limit

    def wait(self) -> float:
        return 60


class AccountThrottle(MinuteThrottle):
    def __init__(self) -> None:
        super().__init__("rest", 30_000)

    def allow_request(self, request: Any, view: Any = None) -> bool:
        is_upload = request.content_type.startswith("multipart/")
        return (UPLOADS if is_upload else self).allow(request.user.pk)


UPLOADS = MinuteThrottle("uploads", 600)
SIGNED_OUT_FORMS = MinuteThrottle("forms", 60)
RESET_MAILS = MinuteThrottle("mail", 2)
