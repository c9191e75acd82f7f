"""The names, codes and questions of a game's cards and rulings, which may be a hundred thousand."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from datetime import date
from typing import Any

from django.db.models import Q

from assistant.search.words import words_of
from corpus.folding import name_key
from corpus.following import Changes, Follower
from corpus.models import Card, Game, Printing
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling

_FULL, _SHORT, _CODE = range(3)


class _Keyed:
    """Items by the hashes of their keys, which take a fraction of the keys' memory."""

    def __init__(self) -> None:
        self._items: dict[int, tuple[int, ...]] = {}
        self._keys: dict[int, tuple[int, ...]] = {}

    def get(self, key: Hashable) -> list[int]:
        return sorted(self._items.get(hash(key), ()))

    def replace(self, items: Collection[int], pairs: Iterable[tuple[int, Hashable]]) -> None:
        new: dict[int, set[int]] = defaultdict(set, {item: set() for item in items})
        for item, key in pairs:
            new[item].add(hash(key))
        added = defaultdict(list)
        for item, keys in new.items():
            old = set(self._keys.get(item, ()))
            for key in old - keys:
                self._items[key] = tuple(one for one in self._items[key] if one != item)
            for key in keys - old:
                added[key].append(item)
            self._keys[item] = tuple(keys)
        for key, more in added.items():
            self._items[key] = (*self._items.get(key, ()), *more)


class Catalogue(Follower):
    cited_rules: dict[int, list[int]]  # by published ruling, the lineages

    def cards_called(self, words: tuple[str, ...]) -> list[int]:
        """By a name, label or nickname, or else by the short form before a name's comma or colon."""
        return self._cards.get((_FULL, words)) or self._cards.get((_SHORT, words))

    def cards_coded(self, key: str) -> list[int]:
        return self._cards.get((_CODE, key))

    def rulings_keyed(self, key: str) -> list[int]:
        """By a publisher's number or the question. Official ones come first."""
        found = self._rulings.get(key)[:500] if key else []
        return found and list(Ruling.objects.filter(pk__in=found).by_authority().values_list("pk", flat=True))

    def update(self, changes: Changes | None, *context: Any) -> None:
        cards = Card.objects.filter(game=self.game_id).order_by()
        rulings = Ruling.objects.filter(game=self.game_id)
        if changes is None or changes.keys() & {"section", "edition", "book"}:
            self.cited_rules = _cited(rulings)
        elif ids := changes.get("ruling"):
            kept = {ruling: cited for ruling, cited in self.cited_rules.items() if ruling not in ids}
            self.cited_rules = kept | _cited(rulings.filter(pk__in=ids))
        if changes is None:
            by_card, by_ruling = _Keyed(), _Keyed()
            by_card.replace((), self._card_keys(cards))
            by_ruling.replace((), _ruling_keys(rulings))
            self._cards, self._rulings = by_card, by_ruling
            return
        if "printing" in changes:
            return self.update(None)
        if ids := changes.get("ruling"):
            self._rulings.replace(ids, _ruling_keys(rulings.filter(pk__in=ids)))
        if changes.keys() & {"card", "erratum"}:
            ids = changes.get("card", set())
            corrected = Erratum.history.filter(id__in=changes.get("erratum", ())).values("card_id")
            namesakes = cards.filter(name_key__in=Card.objects.filter(pk__in=ids).values("name_key"))
            changed = Card.objects.filter(Q(pk__in=namesakes.values("pk")) | Q(pk__in=corrected)).order_by()
            self._cards.replace(ids, self._card_keys(changed))

    def _card_keys(self, cards: Any) -> Iterator[tuple[int, Hashable]]:
        renamed = RulesInForce(Game(pk=self.game_id), date.max).renamed
        for pk, code, name, qualifier, aliases in cards.values_list(
            "pk", "code", "name", "qualifier", "aliases"
        ):
            new = [renamed[pk].name] if pk in renamed else []
            for spelling in {name, f"{name} {qualifier}".strip(), *name.split(" // "), *aliases, *new}:
                yield pk, (_FULL, tuple(words_of(spelling)))
            if (short := name.replace(":", ",").split(",")[0]) != name:
                yield pk, (_SHORT, tuple(words_of(short)))
            yield pk, (_CODE, name_key(code))
        for pk, code in Printing.objects.filter(card__in=cards).values_list("card", "code"):
            yield pk, (_CODE, name_key(code))


def _cited(rulings: Any) -> dict[int, list[int]]:
    cited = defaultdict(list)
    rows = rulings.published().filter(citations__kind=Citation.Kind.RULE, citations__lineage__isnull=False)
    for ruling, lineage in rows.values_list("pk", "citations__lineage"):
        cited[ruling].append(lineage)
    return dict(cited)


def _ruling_keys(rulings: Any) -> Iterator[tuple[int, Hashable]]:
    for pk, number, question in rulings.values_list("pk", "number", "question_key").iterator():
        yield pk, question
        if number:
            yield pk, name_key(number)
