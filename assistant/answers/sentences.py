"""Finding the sentence of a passage that decides the question. If none clearly does, none is marked."""

import math
import re

from assistant.answers.asked import Asked
from assistant.citations import Citation, Highlight
from assistant.citations.whole_rules import rules_shown, text_of
from assistant.lookups.scope import Scope
from assistant.search.meaning import score_pairs
from assistant.search.retrieval import Outcome
from assistant.search.words import words_of
from corpus.tree import Rule

MAX_SCORED = 6  # sentences that the reranker reads
CLEAR = 4.0  # the lead of the best sentence's logit over the next
# The logit that it needs in a rule that is known to be right, and in one that only came first.
ANSWERS, SURELY_ANSWERS = 0.0, 4.0
RULE_LEADS = 1.0  # points, over the search's next rule
SHORTEST = 25  # characters: less is a label or an abbreviation, and joins what follows

_FIGURE = re.compile(r"\d|[½¼¾]|\b(?:once|twice|half|any|no|unlimited)\b")
_CONDITIONAL = re.compile(r"(?:If|When|Once|Unless)\b")
_SUPPOSES = re.compile(r"\b(?:if|when|after|happens?|penalty)\b", re.I)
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


def mark_deciding(scope: Scope, found: Outcome, citation: Citation, settling: list[Rule]) -> None:
    """`citation` is of the first match, and `settling` its rules that are known to answer, if any."""
    text, asked = citation.quote, Asked(found.query.corrected, found.languages)
    spans = [span for span in sentences(text) if not _POINTER.match(text, *span)]
    if settling:
        own = [text_of(scope, part) for rule in settling for part in rule.walk()]
        spans = [span for span in spans if any(text[slice(*span)] in one for one in own)]
    if citation.kind == "card" or not spans or not (settling or _rule_leads(found)):
        return
    lacking = {span: len(asked.beyond(text[slice(*span)])) for span in spans}
    spans = sorted(spans, key=lacking.__getitem__)[:MAX_SCORED]
    pairs = [(found.query.text, text[start:end]) for start, end in spans]
    if logits := score_pairs(found.languages.reranker_model, pairs):
        best, runner_up = sorted([*logits, -math.inf], reverse=True)[:2]
        start, end = spans[logits.index(best)]
        stands_out = best >= (ANSWERS if settling else SURELY_ANSWERS) and best - runner_up >= CLEAR
    else:  # It alone has every keyword.
        start, end = spans[0]
        stands_out = [span for span in spans if not lacking[span]] == spans[:1] and len(asked.gist.stems) > 1
    sentence = text[start:end]
    if stands_out and _can_answer(found, asked, sentence, citation.title):
        citation.highlight = Highlight(start=start, end=end, ref=_ref_at(scope, citation, sentence))


def _rule_leads(found: Outcome) -> bool:
    top, *others = found.matches
    shown = {piece.rule for piece in top.passage.pieces}
    rivals = [one.score for one in others if one.kind == "section" and one.passage.rule not in shown]
    return top.score - max(rivals, default=-math.inf) >= RULE_LEADS


def _can_answer(found: Outcome, asked: Asked, sentence: str, heading: str) -> bool:
    """Not if it is on another subject, has no figure for an amount, or is a special case or a lead-in."""
    lacking = asked.beyond(sentence, heading)
    if len(lacking) > 1 or any(map(asked.is_narrowed_by, found.query.foreign.intersection(lacking))):
        return False
    if asked.gist.seeks == "an amount" and not _FIGURE.search(" ".join(words_of(sentence))):
        return False
    is_special = _CONDITIONAL.match(sentence) and not _SUPPOSES.search(found.query.corrected)
    return not (is_special or sentence.endswith(":"))


def _ref_at(scope: Scope, citation: Citation, sentence: str) -> str | None:
    return next((rule.ref for rule in rules_shown(scope, citation) if sentence in text_of(scope, rule)), None)
