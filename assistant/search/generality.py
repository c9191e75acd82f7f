"""The general rule goes before a variant, an example, a comment or a penalty clause that shares its words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from assistant.search.gist import Gist, gist_of
from assistant.search.languages import Languages
from assistant.search.matches import Match
from assistant.search.passages import Passage
from corpus.tree import Rule

# In points.
VARIANT = -5.0
EXAMPLE = -5.0
COMMENT = -2.0
PENALTY = -2.0
LATER = -0.5  # A section opens with its general rule.

_VARIANT_HEADING = re.compile(r"\b(?:variant\w*|variations?|optional|option$|multiplayer|solo)\b", re.I)
_ASKS_FOR_PENALTY = re.compile(r"\b(?:if|when|happens?|penalt\w+|punish\w+)\b", re.I)
# An example or a penalty is one paragraph, and a comment runs on to the end of its rule.
_LABEL = r"^[^\n:]{{0,25}}?\b(?:{})s?\b[^:\n]{{0,6}}[:—]"
_EXAMPLE = re.compile(_LABEL.format("example|beispiel|exemple|ejemplo|esempio") + ".*", re.I | re.M)
_PENALTY = re.compile(_LABEL.format("penalty|penaltie") + ".*", re.I | re.M)
_COMMENT = re.compile(_LABEL.format("comment|approved ruling") + ".*", re.I | re.M | re.S)


def general_first(query: str, matches: Sequence[Match], languages: Languages) -> list[Match]:
    """Scored and sorted anew. A special case keeps its place if only it has one of the query's words."""
    asked = gist_of(query, languages)
    sections = [match for match in matches if match.kind == "section"]
    handicaps = {match: _handicap(query, asked, match.passage, languages) for match in sections}
    words = {match: asked.stems & _stems(match.passage.text, languages) for match in sections}
    general = set[str]().union(*(words[match] for match in sections if not handicaps[match]))
    for match in sections:
        match.score += handicaps[match] * (words[match] <= general) + LATER * (not _is_opening(match))
    return sorted(matches, key=lambda match: -match.score)


@lru_cache(maxsize=2000)
def _stems(text: str, languages: Languages) -> frozenset[str]:
    return frozenset(languages.keyword_stems(text))


def _handicap(query: str, asked: Gist, passage: Passage, languages: Languages) -> float:
    return (
        VARIANT * _is_unnamed_variant(passage.rule, asked, languages)
        + EXAMPLE * _is_mostly(passage, _EXAMPLE)
        + COMMENT * _is_mostly(passage, _COMMENT)
        + PENALTY * (_is_mostly(passage, _PENALTY) and not _ASKS_FOR_PENALTY.search(query))
    )


def _is_unnamed_variant(rule: Rule, asked: Gist, languages: Languages) -> bool:
    """The query names a variant by the words of its heading, or of any heading under that."""
    titles = [one.title for one in [*rule.ancestors, rule] if one.title]
    start = next((at for at, title in enumerate(titles) if _VARIANT_HEADING.search(title)), len(titles))
    names = [
        gist_of(_VARIANT_HEADING.sub("", title), languages).stems or gist_of(title, languages).stems
        for title in titles[start:]
    ]
    return bool(names) and not any(name <= asked.stems for name in names)


def _is_mostly(passage: Passage, aside: re.Pattern[str]) -> bool:
    inside = 0
    for piece in passage.pieces[passage.repeated :]:
        printed = piece.rule.printed
        spans = [*_spans(aside, piece.rule.text)]
        if aside is _EXAMPLE:
            spans.append((len(piece.rule.text), len(printed)))
        if (start := printed.find(piece.text)) >= 0:
            end = start + len(piece.text)
            inside += sum(max(min(end, last) - max(start, first), 0) for first, last in spans)
    return inside > 0.6 * sum(len(piece.text) for piece in passage.pieces[passage.repeated :])


@lru_cache(maxsize=6000)
def _spans(aside: re.Pattern[str], text: str) -> tuple[tuple[int, int], ...]:
    return tuple(found.span() for found in aside.finditer(text))


def _is_opening(match: Match) -> bool:
    rule, first = match.passage.rule, match.passage.pieces[0]
    is_first = rule.parent is None or rule.parent.children[0] is rule
    return is_first and not match.passage.repeated and first.rule.printed.startswith(first.text)
