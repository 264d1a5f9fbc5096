"""Decide how much of a request's body waitress may keep, before the body arrives.

waitress stores a whole body before Django sees the request. A body that Django is sure to refuse is
therefore counted and thrown away, and Django then answers as usual. Closing the connection instead
would hide that answer from a client that is still sending.
"""

import errno
import io
import os
import shutil
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from django.conf import settings
from django.contrib.auth import get_user
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.http import HttpRequest
from django.http.cookie import parse_cookie
from django.urls import Resolver404, resolve
from knox.auth import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from annotations.pages.guards import body_limit


class _FullDisk(io.BytesIO):
    def read(self, size: int | None = -1) -> NoReturn:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    readline = read


class _LimitedBody:
    """Replaces waitress's buffer. Past the limit, it counts bytes and discards them."""

    def __init__(self, buffer: OverflowableBuffer, limit: int) -> None:
        self._buffer: OverflowableBuffer | None = buffer
        self._limit, self._size = limit, 0
        self._substitute = io.BytesIO()

    def __len__(self) -> int:
        return self._size

    def append(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > self._limit:
            self.close()
        if self._buffer is not None:
            try:
                self._buffer.append(data)
            except OSError:
                self.fail_with_full_disk()

    def fail_with_full_disk(self) -> None:
        self.close()
        self._substitute = _FullDisk()

    def getfile(self) -> Any:
        return self._substitute if self._buffer is None else self._buffer.getfile()

    def close(self) -> None:
        if self._buffer is not None:
            # Closing flushes, which fails on a full disk.
            with suppress(OSError):
                self._buffer.close()
        self._buffer = None


class _Parser(HTTPRequestParser):
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        in_memory = self.adj.inbuf_overflow - 1
        receiver: Any = self.body_rcv
        if not self.chunked and self.content_length <= in_memory:
            return
        limit = _limit_for_path(self.path) if _is_signed_in(self.headers) else in_memory
        receiver.buf = body = _LimitedBody(receiver.buf, limit)
        if self.content_length > limit:
            body.close()
        elif self.content_length > shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free:
            body.fail_with_full_disk()


class LimitedChannel(HTTPChannel):
    parser_class = _Parser


def _limit_for_path(path: str) -> int:
    from strategyapp.wsgi import without_public_prefix

    try:
        return body_limit(resolve(without_public_prefix(path)).view_name)
    except Resolver404:
        return 0


def _is_signed_in(headers: Any) -> bool:
    request: Any = HttpRequest()
    request.META["HTTP_AUTHORIZATION"] = headers.get("AUTHORIZATION", "")
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    try:
        close_old_connections()
        return bool(TokenAuthentication().authenticate(request) or get_user(request).is_active)
    except (AuthenticationFailed, UnicodeError, DatabaseError):
        return False
