from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rulings", "0007_released_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="citation",
            name="link",
            field=models.CharField(blank=True, max_length=1000),
        ),
        migrations.AddField(
            model_name="historicalruling",
            name="formatting",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.AddField(
            model_name="ruling",
            name="dismissed",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.AddField(
            model_name="ruling",
            name="formatting",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.CreateModel(
            name="Resemblance",
            fields=[
                (
                    "ruling",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="resemblance",
                        serialize=False,
                        to="rulings.ruling",
                    ),
                ),
                ("statement", models.CharField(max_length=64)),
                ("basis", models.CharField(max_length=64)),
                ("rules", models.JSONField(default=list)),
                ("found_at", models.DateTimeField()),
            ],
        ),
    ]
