"""Stored corrected error counts compared labels as they were typed, so count them again."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def forget_corrected_counts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    splits = apps.get_model("annotations", "Split").objects
    splits.using(schema_editor.connection.alias).update(corrected={}, corrected_at=0)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0007_remove_worker_heartbeat")]

    operations = [migrations.RunPython(forget_corrected_counts, migrations.RunPython.noop)]
