from django.conf import settings
from django.db import migrations, models

from annotations.models.storage import new_identity


class Migration(migrations.Migration):
    dependencies = [("annotations", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "DatabaseIdentity",
            [("value", models.CharField(default=new_identity, max_length=32, primary_key=True, serialize=False))],
        ),
        migrations.CreateModel(
            "Sighting",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("example", models.ForeignKey("annotations.example", models.CASCADE, related_name="sightings")),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)),
            ],
            {"constraints": [models.UniqueConstraint(fields=("user", "example"), name="one_sighting")]},
        ),
        migrations.DeleteModel("Worker"),
        migrations.AddField("category", "widened", models.BooleanField(default=False)),
        migrations.AddField("invitation", "opinions_share", models.FloatField(default=0)),
        migrations.AddField(
            "invitation",
            "opinions_sheet",
            models.ForeignKey("annotations.sheet", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RemoveField("sheet", "carried_basis"),
        migrations.AddField("sheet", "carried_version", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("sheet", "carry_version", models.PositiveBigIntegerField(default=1)),
        migrations.AddField("signoff", "diagnosis", models.JSONField(null=True)),
        migrations.AddField("split", "eyeball_fraction", models.FloatField(null=True)),
        migrations.AddField("split", "kept_sealed", models.PositiveIntegerField(default=0)),
        migrations.AddField("split", "unsealed", models.PositiveIntegerField(default=0)),
    ]
