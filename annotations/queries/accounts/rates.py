"""How often someone has asked. Each web process counts for itself."""

import threading
import time
from collections import Counter

from django.conf import settings
from django.http import HttpRequest

_lock = threading.Lock()
_by_minute: dict[int, Counter[str]] = {}


def is_too_often(key: str, limit: int) -> bool:
    """Counts this time too."""
    minute = int(time.monotonic() // 60)
    with _lock:
        if minute not in _by_minute:
            _by_minute.clear()
        counts = _by_minute.setdefault(minute, Counter())
        counts[key] += 1
        return counts[key] > limit


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, the address that the proxy added last."""
    forwarded = settings.PUBLIC_URL and request.headers.get("X-Forwarded-For", "").split(",")[-1]
    return str(forwarded.strip() or request.META.get("REMOTE_ADDR", ""))
