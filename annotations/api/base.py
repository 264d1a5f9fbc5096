"""The base class of the REST views, with validation, paging and the 202 for pending work."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.actions.operations.analyses import request_analysis
from annotations.api.shapes import Shape
from annotations.models import Job, User
from annotations.queries.analyses import AnalysisPending
from annotations.queries.operations.jobs import worker_is_alive

MAX_PAGE = 1000


class View(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, AnalysisPending):
            return pending_response(request_analysis(exc.key))
        return super().handle_exception(exc)

    def body(self, shape: type[Shape], partial: bool = False) -> dict[str, Any]:
        return _validated(shape(data=self.request.data, partial=partial))

    def query(self, shape: type[Shape], partial: bool = True) -> dict[str, Any]:
        # Partial, or DRF takes a missing boolean for false, as in an HTML form.
        return _validated(shape(data=self.request.query_params, partial=partial))

    def page(self, items: Any, describe: Callable[[Any], object] = lambda item: item) -> Response:
        results = [describe(item) for item in items[page_slice(self.query(Paging))]]
        return Response({"count": len(items), "results": results})


class Paging(Shape):
    limit = serializers.IntegerField(min_value=0, max_value=MAX_PAGE, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


class Waiting(Shape):
    job = serializers.IntegerField()
    no_worker = serializers.BooleanField()


def pending_response(job: Job) -> Response:
    if job.state == Job.State.FAILED:
        return Response({"detail": job.error}, 500)
    return Response({"job": job.id, "no_worker": not worker_is_alive(job.lane)}, 202)


def page_slice(query: Mapping[str, Any]) -> slice:
    offset = query.get("offset", 0)
    return slice(offset, offset + query.get("limit", 100))


def _validated(shape: Shape) -> dict[str, Any]:
    shape.is_valid(raise_exception=True)
    return dict(shape.validated_data)
