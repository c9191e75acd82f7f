from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0013_indexes'),
        ('rulings', '0008_links_and_formatting'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='ruling',
            name='rulings_rul_game_id_b125a3_idx',
        ),
        migrations.AddIndex(
            model_name='ruling',
            index=models.Index(fields=['game', 'status', 'superseded_by', 'date'], name='rulings_rul_game_id_890772_idx'),
        ),
        migrations.AddIndex(
            model_name='ruling',
            index=models.Index(fields=['game', 'authority', 'date', 'status', 'superseded_by'], name='rulings_rul_game_id_078d3c_idx'),
        ),
        migrations.AddIndex(
            model_name='ruling',
            index=models.Index(fields=['game', 'date'], name='rulings_rul_game_id_84e398_idx'),
        ),
        migrations.AddIndex(
            model_name='ruling',
            index=models.Index(fields=['game', 'topic'], name='rulings_rul_game_id_a25df6_idx'),
        ),
    ]
