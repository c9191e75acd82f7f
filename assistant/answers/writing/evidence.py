"""What the language model has been shown, and so may cite."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from assistant.answers.composing import heading
from assistant.answers.writing.client import size_of
from assistant.citations import Citation
from assistant.citations.citing import cite_rule
from assistant.citations.whole_rules import part_of, rules_shown, text_of, whole_of, widened
from assistant.lookups.scope import Scope

MOST_NEEDED = 8  # rules and other sources
BEST = 4
RULE_ROOM = 2400  # characters, up to which one of the best is given with all its items
SHORT_RULE = 800  # the same for the others
MAX_STRETCH = 800  # A rule that is longer may be given in the stretches that matched.
SHORTEST_START = 250

CUT = "This is only its start."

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
    def __init__(self, scope: Scope, plain: bool) -> None:
        """`plain` is for servers that drop `search_result` blocks."""
        self._scope, self.plain = scope, plain
        self.sources: list[Citation] = []
        self.overflowed = False
        self._tags: dict[tuple[str, str | None, str], str] = {}

    def show(self, sources: Sequence[Citation], room: int) -> list[Block]:
        """Blocks for those that are new, within `room` characters. The most needed must come first.

        A rule's items go together and in the book's order: all of them, or else marked as only a part.
        """
        groups = self._by_rule(sources)
        widths = [(RULE_ROOM if place < BEST else SHORT_RULE, place) for place in range(len(groups))]
        least = [(0, place) for place in range(len(groups))]
        # The most needed get their matched words in before any of them is widened.
        wanted = least[:MOST_NEEDED] + widths[:MOST_NEEDED] + least[MOST_NEEDED:] + widths[MOST_NEEDED:]
        chosen: dict[int, list[Citation]] = {}
        for width, place in wanted:
            version = self._new(self._widened(groups[place], width))
            if (growth := self._size(version) - self._size(chosen.get(place, []))) > room:
                if chosen:
                    continue
                version = self._start_of(version, room)
                growth = self._size(version)
                groups[place] = []
            if version:
                chosen[place], room = version, room - growth
        shown = [source for place in sorted(chosen) for source in chosen[place]]
        self.sources += shown
        self.overflowed = any(self._new(group) for group in self._by_rule(sources))
        return [self._block(source) for source in shown]

    def _by_rule(self, sources: Iterable[Citation]) -> list[list[Citation]]:
        """Without the headings that have nothing under them."""
        groups: dict[object, list[Citation]] = {}
        for source in map(self._told_apart, sources):
            rules = rules_shown(self._scope, source)
            group = groups.setdefault(whole_of(rules[0]) if rules else (source.tag, source.quote), [])
            is_bare = rules and not any(one.printed for one in [*rules, whole_of(rules[0])])
            if source.quote.strip() and not is_bare and not _holds(group, source):
                group.append(source)
        return list(filter(None, groups.values()))

    def _widened(self, group: list[Citation], width: int) -> list[Citation]:
        scope = self._scope
        matched = [rule for source in group for rule in rules_shown(scope, source)]
        if not matched:
            return group
        parts = widened(matched, width, with_first_item=True)
        sources: list[Citation] = []
        is_cut = False
        for part in parts:
            text = text_of(scope, part)
            found = [source for source in group if source.ref == part.ref]
            if found and (len(text) > max(width, MAX_STRETCH) or found[0].quote == text):
                sources += sorted(found, key=lambda stretch: text.find(stretch.quote))
                is_cut |= all(stretch.quote != text for stretch in found)
            else:
                sources.append(cite_rule(scope, part, [(part, text)]))
        given = [rule for known in self.sources if not known.part_of for rule in rules_shown(scope, known)]
        whole = whole_of(matched[0]).ref if is_cut else part_of(matched[0], {*parts, *given})
        return [source.model_copy(update={"part_of": whole}) for source in sources]

    def _new(self, sources: list[Citation]) -> list[Citation]:
        return [source for source in sources if source.quote.strip() and not _holds(self.sources, source)]

    def _start_of(self, sources: list[Citation], room: int) -> list[Citation]:
        """As much as fits, of what is too long for the room by itself."""
        kept: list[Citation] = []
        for source in sources:
            rules = rules_shown(self._scope, source)
            source = source.model_copy(update={"part_of": whole_of(rules[0]).ref if rules else None})
            if (excess := self._size([*kept, source]) - room) <= 0:
                kept.append(source)
                continue
            if not kept and excess <= len(source.quote) - SHORTEST_START:
                start = source.quote[: -excess - len(CUT) - len("Note: ")].rsplit(" ", 1)[0]
                kept.append(
                    source.model_copy(update={"quote": start, "note": f"{source.note} {CUT}".strip()})
                )
            break
        return kept

    def _told_apart(self, source: Citation) -> Citation:
        """Two terms may share a name, and so a tag."""
        key = source.kind, source.id, source.tag
        if key not in self._tags:
            earlier = sum(tag == source.tag for _, _, tag in self._tags) if source.id else 0
            self._tags[key] = f"[{name_of(source)} ({earlier + 1})]" if earlier else source.tag
        return source.model_copy(update={"tag": self._tags[key]})

    def _size(self, sources: list[Citation]) -> int:
        return sum(size_of(self._block(source)) for source in sources)

    def _block(self, source: Citation) -> Block:
        texts = [part for part in re.split(r"\n\s*\n", source.quote) if part.strip()]
        texts += [f"Note: {source.note}"] * bool(source.note)
        title = heading(source)[:450] + (
            f" (only part of {source.part_of} is given)" if source.part_of else ""
        )
        if self.plain:
            body = as_data("\n".join([f"{source.tag} {title}", *texts]))
            return text_block(f"<source>\n{body}\n</source>\n")
        return {
            "type": "search_result",
            "source": name_of(source),
            "title": title,
            "content": [text_block(text) for text in texts],
            "citations": {"enabled": True},
        }


def _holds(known: Iterable[Citation], source: Citation) -> bool:
    return any(one.tag == source.tag and source.quote in one.quote for one in known)
