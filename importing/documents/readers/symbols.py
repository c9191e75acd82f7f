"""The characters of the Symbol and Wingdings fonts, which word processors file under private code points."""

_PRIVATE = 0xF000


def _table(*stretches: tuple[int, str]) -> dict[int, str]:
    return {code: char for first, chars in stretches for code, char in enumerate(chars, first)}


_FONTS = {
    "symbol": _table(
        (0x20, " !∀#∃%&∋()∗+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"),
        (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
        (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
        (0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊"),
    ),
    "wingdings": _table(
        (0x21, "✏✂✁"),
        (0x28, "☎✆✉"),
        (0x36, "⌛⌨"),
        (0x3E, "✇✍"),
        (0x41, "✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄"),
        (0x6C, "●❍■□◻❑❒⬧⧫◆❖⬥⌧"),
        (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
        (0x9E, "·•▪○"),
        (0xA4, "◉◎"),
        (0xA7, "▪◻"),
        (0xAA, "✦★✶✴✹✵"),
        (0xD8, "➢"),
        (0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
        (0xFB, "✗✓☒☑"),
    ),
}


def _known(font: str) -> dict[int, str]:
    return _FONTS.get(font.lower().split("-")[0].split(",")[0].removesuffix("mt"), {})


def symbol(char: str, font: str) -> str:
    """What a private character shows in this font, if that is known."""
    return _known(font).get(ord(char) - _PRIVATE, char) if ord(char) > _PRIVATE else char


def typed_in(text: str, font: str) -> str:
    """What Word shows for text in this font, where a plain "a" may be "α" too."""
    if not (known := _known(font)):
        return text
    return "".join(known.get(ord(char) % _PRIVATE, char) for char in text)
