"""Printed icons, which stand in the text as codes such as [icon-1a2b3c], for those who cannot see them."""

import re
from collections.abc import Mapping

from corpus.models import Game

ICON = re.compile(r"\[icon-[0-9a-f]+\]")


def icon_names(game: Game) -> dict[str, str]:
    """By code, of the icons that an editor has named."""
    return dict(game.symbols.exclude(picture="").exclude(meaning="").values_list("code", "meaning"))


def spell_icons(text: str, names: Mapping[str, str], *, unnamed: str | None = "") -> str:
    """With each icon's name, in brackets, in place of its code. With `unnamed` None, the others stay."""

    def spelt(found: re.Match[str]) -> str:
        if name := names.get(found[0]):
            return f"[{name}]"
        return found[0] if unnamed is None else unnamed

    return ICON.sub(spelt, text)
