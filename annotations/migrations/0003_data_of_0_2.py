from django.apps.registry import Apps
from django.db import migrations


def add_new_figures(apps: Apps, schema_editor: object) -> None:
    """A signed-off report cannot be computed again. It keeps its figures and its conclusion, and
    gains the fields that reports have now."""
    for sign_off in apps.get_model("annotations", "SignOff").objects.only("figures").iterator():
        figures = sign_off.figures
        figures.update(lead_with_labels=None, lead_per_day=None)
        figures["mislabels"]["rejected"] = 0
        if levers := figures["levers"]:
            levers.update(contenders=[levers["leader"]] if levers["leader"] else [], needed=None)
        for joint in (figures["uncategorised"], *(step["so_far"] for step in figures["plan"])):
            joint["by_rule"] = False
        sign_off.save(update_fields=["figures"])


def forget_corrected_counts(apps: Apps, schema_editor: object) -> None:
    """Stored corrected error counts compared labels as they were typed, so count them again."""
    apps.get_model("annotations", "Split").objects.update(corrected={}, corrected_at=0)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0002_schema_of_0_2")]

    operations = [
        migrations.RunPython(add_new_figures, migrations.RunPython.noop),
        migrations.RunPython(forget_corrected_counts, migrations.RunPython.noop),
    ]
