from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from annotations.models import Job
from annotations.queries.operations.readiness import readiness


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    parts = readiness(list(Job.LANES))
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
