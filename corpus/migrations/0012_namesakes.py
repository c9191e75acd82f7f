from typing import Any

from django.db import migrations

from corpus.namesakes import requalified


def tell_namesakes_apart(apps: Any, schema_editor: Any) -> None:
    cards = apps.get_model("corpus", "Card").objects
    for game in apps.get_model("corpus", "Game").objects.all():
        own = cards.filter(game=game).defer("imported").order_by("name_key", "pk")
        cards.bulk_update(requalified(list(own)), ["qualifier"], 500)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0011_cards_and_lists")]

    operations = [migrations.RunPython(tell_namesakes_apart, migrations.RunPython.noop)]
