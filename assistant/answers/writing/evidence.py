"""What the language model has been shown, and so may cite."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from assistant.answers.composing import heading
from assistant.answers.writing.client import size_of
from assistant.citations import Citation
from assistant.citations.citing import cite_card, cite_rule, cite_ruling, cite_rulings_on, sources_of
from assistant.lookups.cards import describe_cards
from assistant.lookups.scope import Scope
from assistant.search.retrieval import Outcome
from rulings.models import Ruling

MAX_CARDS = 4
MAX_RULINGS = 4  # on the cards that a question names, and again on the rules found
MAX_CITED_RULES = 3
BEST = 6  # The other matches come after what bears on these.

Block = dict[str, Any]

_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:source|question|earlier|game)\b)", re.I)


def as_data(text: str) -> str:
    """So that nothing in it can close or open the elements that mark it as data."""
    return _OUR_TAGS.sub("‹", text)


def text_block(text: str) -> Block:
    return {"type": "text", "text": text}


def name_of(source: Citation) -> str:
    return source.tag[1:-1]


class Evidence:
    def __init__(self, plain: bool) -> None:
        """`plain` is for servers that drop `search_result` blocks."""
        self.plain = plain
        self.sources: list[Citation] = []
        self.overflowed = False

    def show(self, sources: Iterable[Citation], room: int) -> list[Block]:
        """Blocks for those that are new, while they fit in `room` characters."""
        blocks: list[Block] = []
        self.overflowed = False
        for source in sources:
            if not source.quote.strip() or any(
                known.tag == source.tag and source.quote in known.quote for known in self.sources
            ):
                continue
            if (excess := size_of(self._block(source)) - room) > 0:
                self.overflowed = True
                if blocks or excess > len(source.quote) - 200:
                    continue
                source = source.model_copy(update={"quote": source.quote[:-excess].rsplit(" ", 1)[0]})
            blocks.append(self._block(source))
            room -= size_of(blocks[-1])
            self.sources.append(source)
        return blocks

    def _block(self, source: Citation) -> Block:
        texts = [part for part in re.split(r"\n\s*\n", source.quote) if part.strip()]
        texts += [f"Note: {source.note}"] * bool(source.note)
        if self.plain:
            body = as_data("\n".join([f"{source.tag} {heading(source)}", *texts]))
            return text_block(f"<source>\n{body}\n</source>\n")
        return {
            "type": "search_result",
            "source": name_of(source),
            "title": heading(source)[:500],
            "content": [text_block(text) for text in texts],
            "citations": {"enabled": True},
        }


def first_sources(scope: Scope, found: Outcome) -> Iterator[Citation]:
    """What a search found, with the cards, rulings and rules that bear on it, the most needed first."""
    named = list(scope.game.cards.filter(pk__in=found.query.cards[:MAX_CARDS]))
    cards = describe_cards(scope, named, max_rulings=MAX_RULINGS) if named else []
    yield from (cite_card(scope, card) for card in cards)
    best = found.matches[:BEST]
    for match in best:
        yield from sources_of(scope, match)
    rules = [piece.rule for match in best for piece in match.passage.pieces]
    yield from cite_rulings_on(scope, rules, MAX_RULINGS)
    yield from (cite_ruling(scope, ruling) for card in cards for ruling in card.rulings)
    for match in best:
        if isinstance(match.item, Ruling):
            cited = [scope.rules.locate(one.lineage_id) for one in match.item.citations.all()]
            in_play = [rule for rule in cited if rule and scope.rules.edition_of(rule) in scope.editions]
            yield from (cite_rule(scope, rule) for rule in in_play[:MAX_CITED_RULES])
    for match in found.matches[BEST:]:
        yield from sources_of(scope, match)
