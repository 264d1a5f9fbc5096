"""How answers and failures are written. Settings name these, so it imports no view."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from annotations.errors import EyeballError
from annotations.queries.accounts.rates import is_too_often

REQUESTS_A_MINUTE = 30_000
UPLOADS_A_MINUTE = 600
REFUSAL_HEADER = "Eyeball-Refusal"


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=str)


class Negotiation(DefaultContentNegotiation):
    """The address decides the format, whatever the client says that it accepts."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class AccountRate(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        uploads = request.content_type.startswith("multipart/")
        return not is_too_often(
            f"{uploads} {request.user.pk}", UPLOADS_A_MINUTE if uploads else REQUESTS_A_MINUTE
        )

    def wait(self) -> float:
        return 60


def add_error_responses(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Add to the schema what any request can answer."""
    detail = {
        "type": "object",
        "properties": {"detail": {"type": "string"}},
        "required": ["detail"],
    }
    failure = {"description": "Why not", "content": {"application/json": {"schema": detail}}}
    result["components"]["responses"] = {"Failure": failure}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"$ref": "#/components/responses/Failure"}
    return result


def handle_api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every failure is `{"detail": message}`, with a header that tells it from a proxy's."""
    response = _describe_failure(error, context)
    if response is not None:
        response[REFUSAL_HEADER] = "1"
    return response


def _describe_failure(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler

    if isinstance(error, EyeballError):
        return Response({"detail": str(error)}, error.status)
    if isinstance(error, ValidationError):
        return Response({"detail": " ".join(list(_messages(error.detail, ""))[:5])}, 400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is too large. Send it in smaller parts."}, 413)
    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        return Response({"detail": "The request has too many fields. Send them as JSON."}, 400)
    return exception_handler(error, context)


def _messages(detail: Any, place: str) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{place.lstrip('.')}: {detail}" if place else str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == "non_field_errors" or (isinstance(detail, list) and isinstance(inner, str))
        yield from _messages(inner, place if unnamed else f"{place}.{key}")
