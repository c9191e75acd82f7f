"""Finding the sentence of a passage that decides the question. If none clearly does, none is marked."""

import re

from assistant.answers.asked import Asked
from assistant.citations import Citation, Highlight
from assistant.citations.whole_rules import rules_shown, text_of
from assistant.lookups.scope import Scope
from assistant.search.meaning import score_pairs
from assistant.search.retrieval import Outcome

MAX_SCORED = 6  # sentences that the reranker reads
ANSWERS = 2.0  # the reranker's logit
CLEAR = 2.0  # its lead over the next sentence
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


def mark_deciding(scope: Scope, found: Outcome, citation: Citation) -> None:
    text, asked = citation.quote, Asked(found.query.corrected, found.languages)
    spans = [span for span in sentences(text) if not _POINTER.match(text, *span)]
    if citation.kind == "card" or not spans:
        return
    lacking = {span: len(asked.beyond(text[slice(*span)])) for span in spans}
    spans = sorted(spans, key=lacking.__getitem__)[:MAX_SCORED]
    logits = score_pairs(
        found.languages.reranker_model, [(found.query.text, text[start:end]) for start, end in spans]
    )
    if logits:
        best, runner_up = sorted([*logits, -99.0], reverse=True)[:2]
        start, end = spans[logits.index(best)]
        is_clear = best >= ANSWERS and best - runner_up >= CLEAR
    else:
        start, end = spans[0]
        is_clear = [span for span in spans if not lacking[span]] == spans[:1] and len(asked.gist.stems) > 1
    if is_clear:
        citation.highlight = Highlight(start=start, end=end, ref=_ref_at(scope, citation, text[start:end]))


def _ref_at(scope: Scope, citation: Citation, sentence: str) -> str | None:
    return next((rule.ref for rule in rules_shown(scope, citation) if sentence in text_of(scope, rule)), None)
