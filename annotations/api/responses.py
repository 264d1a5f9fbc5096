"""How REST responses and errors are written. The settings import this, so it imports no view."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import orjson
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.errors import EyeballError

REFUSAL_HEADER = "Eyeball-Refusal"


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        try:
            return b"" if data is None else orjson.dumps(data, default=str)
        except orjson.JSONEncodeError:
            # orjson has no integers over 64 bits, which is how PostgreSQL returns a stored 3e21.
            return msgspec.json.encode(data, enc_hook=str)


class Negotiation(DefaultContentNegotiation):
    """Ignore the Accept header, since the URL decides the format."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def add_error_responses(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Add the 4XX error response to every operation in the OpenAPI schema."""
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
    """Respond with `{"detail": message}`, and a header that a proxy's own errors do not have."""
    response = _error_response(error, context)
    if response is not None:
        response[REFUSAL_HEADER] = "1"
    return response


def _error_response(error: Exception, context: dict[str, Any]) -> Response | None:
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


def _messages(detail: Any, path: str) -> Iterator[str]:
    """Flatten DRF's nested validation errors into lines such as "edits.0.row: ..."."""
    if isinstance(detail, str):
        yield f"{path.lstrip('.')}: {detail}" if path else str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == "non_field_errors" or (isinstance(detail, list) and isinstance(inner, str))
        yield from _messages(inner, path if unnamed else f"{path}.{key}")
