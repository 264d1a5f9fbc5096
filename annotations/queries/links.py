from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    """Return a full URL for the path, under the public URL if one is set."""
    return (
        settings.PUBLIC_ORIGIN + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )
