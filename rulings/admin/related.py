"""What points at a rule or card, for the side of its form."""

from collections import Counter

from django.http import HttpRequest

from corpus.admin.pages import Link, Panel, admin_url
from corpus.admin.related import RELATED
from corpus.dates import today
from corpus.models import Card, Item, Lineage
from rulings.admin.states import erratum_link, ruling_link
from rulings.models import Citation, Erratum, Ruling

MAX_LISTED = 12


class RulingsAndErrata:
    def links(self, target: Lineage | Card) -> list[Link]:
        """To start a ruling or an erratum on it."""
        game, on_card = target.owning_game, isinstance(target, Card)
        ruling = {"game": game.pk, "cards" if on_card else "rules": target.pk}
        erratum = {"game": game.pk, "card" if on_card else "lineage": target.pk}
        return [
            Link("Add a ruling", admin_url(Ruling, "add", **ruling), "gavel"),
            Link("Add an erratum", admin_url(Erratum, "add", **erratum), "ink_highlighter"),
        ]

    def panels(self, request: HttpRequest, target: Lineage | Card) -> list[Panel]:
        cited = target.citations.exclude(kind=Citation.Kind.MENTION).values("ruling")
        rulings = target.owning_game.rulings.filter(pk__in=cited).by_authority()
        found = {
            "Errata": list(map(erratum_link, target.errata.all()[:MAX_LISTED])),
            "Rulings": list(map(ruling_link, rulings.select_related("superseded_by")[:MAX_LISTED])),
        }
        if len(found["Rulings"]) == MAX_LISTED:
            about = {"card" if isinstance(target, Card) else "rule": target.pk}
            found["Rulings"].append(Link("All its rulings", admin_url(Ruling, **about)))
        return [Panel(title, links) for title, links in found.items() if links]

    def counts(self, book_id: int) -> dict[str, Counter[int]]:
        cited = Citation.objects.filter(
            lineage__book=book_id, kind=Citation.Kind.RULE, ruling__in=Ruling.objects.on(today())
        )
        errata = Erratum.objects.published().filter(lineage__book=book_id)
        return {
            "rulings": Counter(cited.values_list("lineage__pk", flat=True)),
            "errata": Counter(errata.values_list("lineage__pk", flat=True)),
        }

    def models(self) -> list[type[Item]]:
        return [Ruling, Erratum]


RELATED.append(RulingsAndErrata())
