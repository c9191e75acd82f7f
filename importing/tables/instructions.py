"""Errata that are written as instructions: what one says to do, and which words of a text it means."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from rulings.errata import Span, occurrences

_QUOTED = re.compile(r"“([^“”]*)”|\"([^\"]*)\"|(?<!\w)[‘']([^‘’']*)[’'](?!\w)")
_VERBS = r"replace|change|amend|reword|add|insert|append|delete|remove|strike|ignore"
_OPENS = re.compile(rf"(?:[-*•] )?(?:(?:in|on|under|at)\b(?:[^.]|\.(?= ?\d)){{1,80}}? )?(?:{_VERBS})\b", re.I)
_OF_WORDING = re.compile(r"[“\"‘]|\b(?:sentences?|paragraphs?|words?|wording|text|following|bullet)\b", re.I)
_SHOULD_READ = re.compile(
    r"\b(?:should|now)(?: now| instead)? (?:reads?|says?)\b|[”\"’] should be [“\"‘]", re.I
)
_OLD_AND_NEW = re.compile(
    r"(?:old|original|printed|current|was|before)(?: text| wording)?:\s*(?P<old>.+?)\s+"
    r"(?:new|corrected|updated|revised|now|after|should read)(?: text| wording)?:\s*(?P<new>.+)",
    re.I | re.S,
)
_NEW_WORDS = re.compile(r":\s+(?=[“\"‘])|:\n+|(?:(?<=with)|(?<=read)|(?<=reads)|(?<=following)):\s+")
_INSTEAD = re.compile(
    r"(?P<said>[^“\"]*?\b(?:reads?|says?|be)):?\s+[“\"](?P<new>[^“”\"]+)[”\"],? "
    r"(?:instead of|rather than|not) [“\"](?P<old>[^“”\"]+)[”\"]\.?"
)

# In these, each quotation of the instruction has been replaced by its number: <0>.
_SCOPE = r"(?:(?:in|on|under|at) (?P<scope>[^<]+?),? )?"
_FOLLOWING = r"(?: (?:the following(?: \w+)*|as follows|this))?"
_NEW = r"(?: <(?P<new>\d+)>(?: (?:in|on|under) (?P<where>[^<]+))?)?"
_FORMS: list[tuple[Literal["replace", "delete", "add"], str]] = [
    (
        "replace",
        rf"(?:replace|change|amend|reword) (?:(?P<target>.+?) )??(?:with|by|to read|to){_FOLLOWING}{_NEW}",
    ),
    ("replace", rf"(?P<target>.*?) ?(?:should|now)(?: now| instead)? (?:reads?|says?|be){_FOLLOWING}{_NEW}"),
    (
        "replace",
        r".*?should (?:read|say|be) <(?P<new>\d+)>,? (?:instead of|rather than|not) (?P<target><\d+>)",
    ),
    (
        "delete",
        r"(?:delete|remove|strike(?: out)?) (?P<target>.+?)(?: (?:in|on|from) (?P<where>.+))?",
    ),
    (
        "add",
        r"(?:add|insert|append)"
        r"(?: (?:the \w+ )?<(?P<new>\d+)>| (?:the following|a new|this)(?: \w+)*?|(?= \w+ \S))"
        r"(?: (?:(?:to|at) the (?P<edge>end|start|beginning)(?: of)?|(?P<side>after|before))"
        r" ?(?P<target>.*))?",
    ),
]
_ONLY_QUOTED = re.compile(r"(?:the \w+ )?<\d+>")
ELLIPSIS = re.compile(r"…|\.\.\.")
_ORDINALS = {"last": -1, "final": -1, "initial": 0, "opening": 0} | {
    word: index
    for index, words in enumerate(
        ["first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th", "seventh 7th"]
    )
    for word in words.split()
}
_COUNTS = {None: 1, "two": 2, "three": 3}
_COUNTED = re.compile(
    rf"the (?P<ordinal>{'|'.join(_ORDINALS)})(?: (?P<count>two|three))? (?P<unit>sentence|paragraph)s?"
    r"(?: (?:of|in) (?P<within>.+))?"
)
_COUNTED_PART = re.compile(rf"\b(?:{'|'.join(_ORDINALS)}) (?:sentence|paragraph)\b", re.I)
_WHOLE = re.compile(
    r"(?:it|(?:the|this|its) (?:existing |entire |whole |\w+[’']s )?"
    r"(?:entry|description|definition|(?P<paragraph>paragraph)|text|rule|section|card|ability))?"
)
_LABELLED = re.compile(r"the (?:definition of (.+)|(.+?)(?: special)? (?:rule|ability|entry))")
_UNITS = {
    "paragraph": re.compile(r"\S[^\n]*"),
    "sentence": re.compile(r"\S.*?(?:[.!?][”’\")]*(?=\s+[^a-z\s]|\s*$)|$)", re.M),
}


@dataclass(frozen=True)
class Instruction:
    said: str  # the instruction itself, without the new wording that follows it
    new: str = ""
    action: Literal["replace", "delete", "add", ""] = ""  # empty if only a person can follow it
    target: str = ""  # "the second sentence", or "<0>" for the first quotation
    scope: str = ""  # "the first paragraph", from "In the first paragraph, …"
    quotations: tuple[str, ...] = ()
    in_front: bool = False  # what is added goes before the target

    @property
    def quoted(self) -> str:
        """The words that it quotes from the book, perhaps with an ellipsis among them."""
        found = re.search(r"<(\d+)>", self.target)
        return self.quotations[int(found[1])] if found else ""

    @property
    def old(self) -> str:
        """The words that it takes out, if it quotes them in full."""
        whole = _ONLY_QUOTED.fullmatch(self.target) and not ELLIPSIS.search(self.quoted)
        return self.quoted if whole and self.action != "add" else ""

    def change(self, text: str, *, counting: bool, examples_at: int = 0) -> tuple[str, str] | None:
        """The words to take out of `text` and those to put in, if it is certain where.

        `counting` says that `text` is all that "the second paragraph" is counted in. What is added to
        the end goes before the examples, which start at the offset `examples_at`.
        """
        span = self._quoted_span(text) if self.quoted else self._counted_span(text) if counting else None
        if not self.action or not span:
            return None
        if self.action == "add" and not self.quoted:
            sentences = _units(text, span, "sentence")
            sentences = [one for one in sentences if one[0] < examples_at] or sentences
            span = sentences[0 if self.in_front else -1]
        old = text[slice(*span)]
        new = "" if self.action == "delete" else self.new
        if self.action == "add":
            gap = (
                "\n\n"
                if re.search(r"(?:following|new) (?:\w+ )?(?:paragraph|rule)", self.said, re.I)
                else " "
            )
            new = gap.join([new, old] if self.in_front else [old, new])
        # Words that stand in the text twice are told apart by those in front of them.
        start = span[0]
        while start and len(occurrences(text[start : span[1]], text)) > 1:
            start = text.rfind(" ", 0, start - 1) + 1
        return text[start : span[0]] + old, (text[start : span[0]] + new).strip()

    def _quoted_span(self, text: str) -> Span | None:
        parts = [part.strip() for part in ELLIPSIS.split(self.quoted) if part.strip()]
        starts = occurrences(parts[0], text) if parts else []
        if len(starts) > 1 and (scope := _find(self.scope, text, (0, len(text)))):
            starts = [span for span in starts if scope[0] <= span[0] < scope[1]]
        if len(starts) != 1:
            return None
        start, end = starts[0]
        for part in parts[1:]:
            if not (later := [span for span in occurrences(part, text) if span[0] >= end]):
                return None
            end = later[0][1]
        # "The third paragraph (“A model may…”)" is all of the paragraph.
        if unit := re.search(r"(sentence|paragraph).*(?:\(|start|begin)", self.target):
            touched = [s for s in _units(text, (0, len(text)), unit[1]) if s[0] < end and start < s[1]]
            return touched[0][0], touched[-1][1]
        exact = _ONLY_QUOTED.fullmatch(self.target) and not self.quoted.endswith(("…", "..."))
        return (start, end) if exact else None

    def _counted_span(self, text: str) -> Span | None:
        scope = _find(self.scope, text, (0, len(text))) if text.strip() else None
        return _find(self.target, text, scope) if scope else None


def can_count_in(where: str) -> bool:
    """Not in "Page 26, 2nd column", nor in a rule's "third bullet": only a person sees where those begin."""
    parts = (
        r"\b(?:column|bullet|box|example|table|diagram|line|step|item|sidebar|sentence|para(?:graph)?)s?\b"
    )
    return not re.search(parts, _COUNTED_PART.sub("", where), re.I)


def is_instruction(text: str, *, located: bool = False) -> bool:
    """ "Add 2 to your score" is a ruling, unless it stands under a page or a rule's number."""
    first = text.partition("\n")[0][:400]
    opens = _OPENS.match(first) and (located or _OF_WORDING.search(first))
    return bool(opens or _SHOULD_READ.search(first) or _OLD_AND_NEW.match(text[:4000]))


def read_instruction(text: str, where: str = "") -> Instruction:
    """`where` may narrow it down, as "Page 12, Charging, second paragraph" does."""
    instruction = _read(text)
    parts = [found[0].lower() for found in _COUNTED_PART.finditer(where)]
    parts.sort(key=lambda part: "paragraph" in part)
    scopes = [instruction.scope, *(f"the {part}" for part in parts)]
    return replace(instruction, scope=" of ".join(filter(None, scopes)))


def _read(text: str) -> Instruction:
    if pair := _OLD_AND_NEW.match(text[:4000]):
        new = _unquoted(text[pair.start("new") :])
        return Instruction("", new, "replace", "<0>", quotations=(_unquoted(pair["old"]),))
    if (pair := _INSTEAD.fullmatch(text[:4000].strip())) and ":" in text[: pair.start("new")]:
        new, old = pair["new"], pair["old"]
        if new[-1] != old[-1]:  # The instruction's own comma and full stop stand inside its quotes.
            new, old = (re.sub(r"(?<!\.)[,.]$", "", one) for one in (new, old))
        return Instruction(pair["said"], new, "replace", "<0>", quotations=(old,))
    split = _NEW_WORDS.search(text)
    said, new = (text[: split.start()], _unquoted(text[split.end() :])) if split else (text, "")
    quotations: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        quotations.append(found[found.lastindex or 0])
        return f"<{len(quotations) - 1}>"

    bare = _QUOTED.sub(numbered, re.sub(r"[<>]", "", said[:1000])).strip("-*• .:")
    bare = re.sub(r"^this card\b", "the card", bare, flags=re.I)
    for action, form in _FORMS:
        if not (found := re.fullmatch(_SCOPE + form, bare, re.I)):
            continue
        parts = {name: value or "" for name, value in found.groupdict().items()}
        words = quotations[int(parts["new"])] if parts.get("new") else new
        if bool(words) == (action == "delete") or (parts.get("new") and new):
            continue
        in_front = parts.get("edge") in ("start", "beginning") or parts.get("side") == "before"
        scope = parts["scope"] or parts.get("where", "")
        return Instruction(
            said, words, action, parts["target"].lower(), scope.lower(), (*quotations,), in_front
        )
    return Instruction(said, new)


def _find(phrase: str, text: str, within: Span) -> Span | None:
    """The part of the text that a phrase such as "the last sentence of the second paragraph" names."""
    if counted := _COUNTED.fullmatch(phrase):
        outer = _find(counted["within"] or "", text, within)
        units = _units(text, outer, counted["unit"]) if outer else []
        first, count = _ORDINALS[counted["ordinal"]], _COUNTS[counted["count"]]
        chosen = units[-count:] if first < 0 else units[first : first + count]
        return (chosen[0][0], chosen[-1][1]) if len(chosen) == count else None
    paragraphs = _units(text, within, "paragraph")
    if whole := _WHOLE.fullmatch(phrase):
        return None if whole["paragraph"] and len(paragraphs) > 1 else within
    if re.fullmatch(r"(?:rule|section|article|law) \S+", phrase):
        return within
    if labelled := _LABELLED.fullmatch(phrase):
        label = re.compile(rf"(?:[-•] )?{re.escape(labelled[1] or labelled[2])}\s*[:.—–]", re.I)
        named = [span for span in paragraphs if label.match(text, span[0])]
        return named[0] if len(named) == 1 else None
    return None


def _units(text: str, within: Span, unit: str) -> list[Span]:
    return [found.span() for found in _UNITS[unit].finditer(text, *within)]


def _unquoted(words: str) -> str:
    words = words.strip()
    enclosed = re.fullmatch(r"[“\"‘](.*)[”\"’]\.?", words, re.S)
    return enclosed[1].strip() if enclosed else words
