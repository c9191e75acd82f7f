from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0012_namesakes'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='legality',
            name='corpus_lega_format__b3bbf8_idx',
        ),
        migrations.RemoveIndex(
            model_name='legality',
            name='corpus_lega_format__750669_idx',
        ),
        migrations.AddIndex(
            model_name='legality',
            index=models.Index(fields=['card', 'format', 'card_name'], name='corpus_lega_card_id_70eaaa_idx'),
        ),
        migrations.AddIndex(
            model_name='legality',
            index=models.Index(fields=['game', 'effective_date'], name='corpus_lega_game_id_a94369_idx'),
        ),
        migrations.AddIndex(
            model_name='legality',
            index=models.Index(fields=['game', 'format', 'status'], name='corpus_lega_game_id_53f6bc_idx'),
        ),
        migrations.AddIndex(
            model_name='legality',
            index=models.Index(condition=models.Q(models.Q(('status', 'legal'), ('status', 'not_legal'), _connector='OR'), ('announced_date', None), ('effective_date', None), ('reason', ''), _negated=True), fields=['game'], name='newsworthy_legality'),
        ),
    ]
