"""Printed icons, which stand in the text as codes such as [icon-1a2b3c], for those who cannot see them."""

import re
from collections.abc import Mapping

from corpus.models import Game

ICON = re.compile(r"\[icon-[0-9a-f]+\]")


def icon_names(game: Game) -> dict[str, str]:
    """By code, of the icons that an editor has named."""
    return dict(game.symbols.exclude(picture="").exclude(meaning="").values_list("code", "meaning"))


def spell_icons(text: str, names: Mapping[str, str], *, unnamed: str = "") -> str:
    """With each icon's name, in brackets, in place of its code."""
    return ICON.sub(lambda code: f"[{names[code[0]]}]" if code[0] in names else unnamed, text)
