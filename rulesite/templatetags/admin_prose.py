"""Lets the admin's previews set text as the public site does."""

from django import template

from assistant.lookups.scope import Scope
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Game
from rulesite.site.text.typesetter import Typesetter

register = template.Library()


@register.filter
def as_published(text: str, game: Game) -> str:
    return Typesetter(Scope(game, today(), OPERATOR)).note(text)
