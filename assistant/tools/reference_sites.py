"""The reference sites that an owner lists."""

from assistant.models import ReferenceSite
from corpus.access import require
from corpus.actions.items import delete_item, save_item
from corpus.actors import Actor
from corpus.models import Role


def save_reference_site(site: ReferenceSite, *, by: Actor) -> ReferenceSite:
    require(by, Role.OWNER, site.game)
    return save_item(site, by=by)


def delete_reference_site(site: ReferenceSite, *, by: Actor) -> None:
    require(by, Role.OWNER, site.game)
    delete_item(site, by=by)
