"""What points at a rule or card, for the side of its form."""

from corpus.admin.pages import Link, Panel, admin_url, shorten
from corpus.models import Card, Lineage

MAX_LISTED = 12


def related_links(target: Lineage | Card) -> list[Link]:
    """To start a ruling or an erratum on it."""
    game, on_card = target.owning_game, isinstance(target, Card)
    ruling = {"game": game.pk, "cards" if on_card else "rules": target.pk}
    erratum = {"game": game.pk, "card" if on_card else "lineage": target.pk}
    return [
        Link("Add a ruling", admin_url(game.rulings.model, "add", **ruling), "gavel"),
        Link("Add an erratum", admin_url(game.errata.model, "add", **erratum), "ink_highlighter"),
    ]


def related_panels(target: Lineage | Card) -> list[Panel]:
    cited = target.citations.exclude(kind="mention").values("ruling")
    rulings = target.owning_game.rulings.filter(pk__in=cited).by_authority()
    found = {
        "Errata": [Link(str(one), admin_url(one)) for one in target.errata.all()[:MAX_LISTED]],
        "Rulings": [
            Link(
                shorten(str(one), 70),
                admin_url(one),
                note="" if one.status == "published" else one.get_status_display(),
            )
            for one in rulings[:MAX_LISTED]
        ],
    }
    if len(found["Rulings"]) == MAX_LISTED:
        about = {"card" if isinstance(target, Card) else "rule": target.pk}
        found["Rulings"].append(Link("All its rulings", admin_url(rulings.model, **about)))
    return [Panel(title, links) for title, links in found.items() if links]
