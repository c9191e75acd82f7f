"""The quick writes store what Django's own would."""

import datetime

import pytest
from django.forms.models import model_to_dict

from corpus.bulk import insert
from corpus.models import Card
from rulings.models import Citation, Ruling
from tests.making import add_game

pytestmark = pytest.mark.django_db


def test_rows_get_their_own_ids_across_batches_and_keep_one_that_they_have():
    game = add_game()
    cards = [Card(game=game, code=f"c{number}", name=f"Oar {number} %s") for number in range(700)]
    cards[300].pk = 90_000
    insert(Card, cards)
    assert dict(game.cards.values_list("pk", "name")) == {card.pk: card.name for card in cards}
    assert cards[300].pk == 90_000


def test_values_are_stored_as_a_save_stores_them():
    game = add_game()
    values = {"game": game, "answer": "Yes.", "date": datetime.date(2026, 3, 1), "imported": {"a": [None]}}
    quick, usual = (Ruling(**values, status=Ruling.Status.PUBLISHED) for _ in range(2))
    cited = Citation(ruling=quick, kind=Citation.Kind.CARD, cited_as="Oar")
    insert(Ruling, [quick])
    insert(Citation, [cited])
    Ruling.objects.bulk_create([usual])
    first, second = (model_to_dict(Ruling.objects.get(pk=one.pk), exclude=["id"]) for one in (quick, usual))
    assert first == second
    assert Ruling.objects.get(uid=quick.uid, date="2026-03-01", imported=values["imported"]) == quick
    assert Citation.objects.get().ruling == quick
