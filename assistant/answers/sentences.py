"""Finding the sentence of a passage that decides the question."""

import re
from collections import Counter
from collections.abc import Sequence

from assistant.citations import Citation, Highlight
from assistant.search.matches import Match
from assistant.search.meaning import score_texts
from assistant.search.words import content_words, stems_of

MAX_SCORED = 6  # sentences of one passage that the reranker reads
SHORTEST = 25  # characters: less is a label or an abbreviation, and joins what follows

_POINTER = re.compile(r"\(?See (?:also )?(?:rules? |sections? |\d)", re.I)
_END = re.compile(r"(?<=[.!?])[\"'”’)]*(?= +[\"'“‘(\[]?[A-ZÀ-Þ0-9])|(?<=[。！？])|(?=\n)")


def sentences(text: str) -> list[tuple[int, int]]:
    """Where each starts and ends."""
    spans, start = [], 0
    for end in [*(found.end() for found in _END.finditer(text)), len(text)]:
        stretch = text[start:end]
        if stretch.strip() and (len(stretch.strip()) >= SHORTEST or text[end : end + 1] in ("\n", "")):
            spans.append((end - len(stretch.lstrip()), start + len(stretch.rstrip())))
            start = end
    return spans


def mark_deciding(question: str, citations: Sequence[Citation], matches: Sequence[Match]) -> None:
    """The reranker chooses for the first citation. Shared words do for the rest, and without it."""
    for citation, match in zip(citations, matches, strict=True):
        spans = _by_shared_words(question, citation.quote)[:MAX_SCORED]
        if len(spans) > 1 and citation is citations[0]:
            scores = score_texts(question, [citation.quote[start:end] for start, end in spans])
            spans = [spans[scores.index(max(scores))]] if scores else spans
        if spans and citation.kind != "card":
            start, end = spans[0]
            citation.highlight = Highlight(start=start, end=end, ref=_ref_at(match, start))


def _by_shared_words(question: str, text: str) -> list[tuple[int, int]]:
    """A word counts for less the more sentences have it."""
    asked = set(stems_of(content_words(question)))
    spans = [span for span in sentences(text) if not _POINTER.match(text, *span)]
    shared = {span: asked & set(stems_of(content_words(text[slice(*span)]))) for span in spans}
    uses = Counter(stem for stems in shared.values() for stem in stems)
    return sorted(shared, key=lambda span: -sum(uses[stem] ** -0.5 for stem in shared[span]))


def _ref_at(match: Match, place: int) -> str | None:
    for piece in (piece for piece in match.passage.pieces if piece.text):
        place -= len(piece.text) + 1
        if place < 0:
            return piece.rule.ref
    return None
