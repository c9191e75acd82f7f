"""The words that books put before and after numbers."""

import re

_SPELLINGS = {
    "rule": ("regel", "règle", "regla", "regola", "regra"),
    "section": ("sect", "sec", "abschnitt", "sección"),
    "subsection": (),
    "article": ("art", "artikel", "artículo", "articolo"),
    "chapter": ("chap", "ch", "kapitel", "chapitre", "capítulo"),
    "part": ("teil", "partie", "parte"),
    "law": ("loi",),
    "regulation": ("reg",),
    "clause": (),
    "item": (),
    "book": (),
    "title": (),
    "appendix": ("appendices", "app", "anhang"),
    "annex": ("annexe", "anexo"),
    "addendum": (),
    "§": (),
}
_WORDS = {spelling: word for word, others in _SPELLINGS.items() for spelling in (word, *others)}
_ABBREVIATIONS = ("sect", "sec", "art", "chap", "ch", "reg", "app")

APPENDICES = ("appendix", "annex", "addendum")
LEVEL_WORD = "|".join(
    rf"{spelling}\.?" if spelling in _ABBREVIATIONS else spelling
    for spelling in sorted(_WORDS, key=len, reverse=True)
)
UNIT = re.compile(
    r"[%°×\"”′″]|(?:x|[mck]?m|k?g|lbs?|oz|ft|in\.|yds?|s|secs?|mins?|h|hrs?|mph|psi|bar|pts?|ml|l"
    r"|(?:milli|centi|kilo)?(?:met(?:er|re)|gram|second|lit(?:er|re))s?|inch(?:es)?|feet|foot|yards?|miles?"
    r"|ounces?|pounds?|minutes?|hours?|days?|years?|points?|percent|per cent|degrees?|times|million|players"
    r"|innings|games|cards|hexes|spaces|squares|dollars|euros)(?![\w’'])",
    re.I,
)


def level_word(text: str) -> str:
    """ "section" for "Sec." or "SECTIONS", and "" for a word that names no level."""
    word = text.casefold().rstrip(".")
    return _WORDS.get(word) or _WORDS.get(word[:-1] if word.endswith(("s", "§")) else "", "")
