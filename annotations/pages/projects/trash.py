from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotations import access
from annotations.actions.projects import trash
from annotations.pages.base import user_of
from annotations.pages.forms import Flag, cleaned


class TrashForm(forms.Form):
    purge = Flag()


@require_POST
def restore_or_purge(request: HttpRequest, pk: int) -> HttpResponse:
    deleted = access.get_deleted(user_of(request), pk)
    if cleaned(TrashForm(request.POST))["purge"]:
        trash.purge(deleted)
        messages.success(request, f"“{deleted.name}” is deleted for good.")
    else:
        trash.undelete(deleted, user_of(request))
        messages.success(request, f"“{deleted.name}” is back.")
    return redirect("project", deleted.bin_of_id) if deleted.bin_of_id else redirect("home")
