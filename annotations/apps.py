from typing import Any

from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from annotations.access import carry_needed
        from annotations.models.long_lists import allow_long_lists

        allow_long_lists()
        carry_needed.connect(_carry)


def _carry(sheet: Any, **_: object) -> None:
    # Imported here, since it loads Arrow and most commands never need that.
    from annotations.actions.sheets.carrying import carry_marks_into

    carry_marks_into(sheet)
