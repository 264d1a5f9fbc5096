"""Django's admin, where site staff manage accounts and jobs. Everything else is read-only."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest

from annotations.actions.accounts.users import set_active
from annotations.actions.operations.jobs import retry_job
from annotations.errors import Refused
from annotations.models import Job, Membership, Project, Run, User
from annotations.pages.accounts.signing_in import SignInForm
from annotations.queries.accounts.users import check_staff_remains_without, check_username_is_free

site = admin.AdminSite()
site.site_header = site.site_title = "Eyeball staff"
site.login_form = SignInForm


class AccountForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        stays_staff = self.cleaned_data["is_active"] and self.cleaned_data["is_staff"]
        try:
            check_username_is_free(self.cleaned_data.get("username", ""), self.instance)
            if not stays_staff:
                check_staff_remains_without(self.instance)
        except Refused as refusal:
            raise ValidationError(str(refusal)) from None


@admin.register(User, site=site)
class Accounts(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "is_active", "is_staff", "last_login")
    list_filter = ("is_active", "is_staff")
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_staff")}),)
    form = AccountForm

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            set_active(obj, obj.is_active)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Staff deactivate an account instead, which keeps the person's work."""
        return False


class ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    """Show only the listed columns, since staff may not be members of the project."""

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(Job, site=site)
class Jobs(ReadOnly):
    list_display = ("id", "kind", "state", "project", "progress", "attempts", "touched_at")
    list_filter = ("state", "kind")
    actions = ("retry",)

    @admin.action(description="Run the failed ones again (imports must be uploaded again)")
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.message_user(request, f"Queued again: {sum(retry_job(job) for job in jobs)}.")


site.register(Project, ReadOnly, list_display=("id", "name", "created_at"))
site.register(Membership, ReadOnly, list_display=("id", "project", "user", "role"))
site.register(Run, ReadOnly, list_display=("id", "project", "name", "created_at"))
