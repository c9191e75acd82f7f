"""Checking a reply: it may cite only what the model was shown, and quote only what is there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from assistant.answers.book_names import split_book
from assistant.answers.writing.evidence import name_of
from assistant.answers.writing.mentions import mentions_in
from assistant.answers.writing.own_words import is_own_words
from assistant.answers.writing.quotations import Quotation, locate, quotations_in, words_in
from assistant.answers.writing.tagging import Cited, Mark, sentence_at, tagged
from assistant.citations import Citation, Highlight
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from corpus.folding import fold, name_key
from corpus.models import Book

_BRACKETS = re.compile(r"\[([^\[\]\n]{1,300})\]")
_FIRST_PART = re.compile(r"(?P<first>\w+)[-.](?P<rest>\w+[-.(].+)")
_ASIDES = {"sic", "...", "…", "x"}
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[^\s<>\])\"”]*[^\s<>\])\"”.,;:]", re.I)
_NUMBERED = re.compile(r"\b(ruling|erratum|faq) (?:number |no\. ?|#)?([a-z]{0,3}-?\d[\w-]*)", re.I)


@dataclass(frozen=True)
class Problem:
    kind: Literal["ref", "quotation", "uncited"]
    message: str


@dataclass
class Checked:
    text: str = ""  # with each citation's tag after its claim
    citations: list[Citation] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    ends_cited: bool = False  # its last sentence has a citation of its own


def check(
    scope: Scope, sources: Sequence[Citation], question: str, text: str, attached: Sequence[Cited] = ()
) -> Checked:
    return _Check(scope, sources, question, text).run(attached)


class _Check:
    def __init__(self, scope: Scope, sources: Sequence[Citation], question: str, text: str) -> None:
        self.scope, self.sources, self.question, self.text = scope, sources, question, text
        self.read = "\n".join(f"{one.title}\n{one.quote}\n{one.note}" for one in sources)
        self.quotations = quotations_in(text)
        self.marks: list[Mark] = []
        self.problems: list[Problem] = []
        self.places: dict[int, tuple[int, int]] = {}  # the words relied on, by the `id` of their source

    def run(self, attached: Sequence[Cited]) -> Checked:
        for cited in attached:
            self._attached(cited)
        brackets = [found.span() for found in _BRACKETS.finditer(self.text) if self._bracket(found)]
        prose = _blanked(self.text, [*brackets, *((one.start, one.end) for one in self.quotations)])
        self._prose(prose)
        self.marks.sort(key=lambda mark: mark.end)
        for quotation in self.quotations:
            self._quotation(quotation, _blanked(self.text, brackets)[quotation.start : quotation.end])
        citations = self._citations()
        self._still_in_force(citations)
        if not citations and not self.problems:
            self.problems.append(Problem("uncited", "It cites no source."))
        last = sentence_at(self.text, len(self.text.rstrip()) - 1)
        return Checked(tagged(self.text, self.marks), citations, self.problems, bool(self._cited_in(*last)))

    def _refuse(self, name: str) -> None:
        self.problems.append(Problem("ref", f"“{name[:80]}” is not among the sources that you were given."))

    def _attached(self, cited: Cited) -> None:
        named = [one for one in self.sources if name_of(one) == cited.source]
        said = "".join(cited.cited_text.split())
        holding = [one for one in named if said in "".join(f"{one.quote}Note:{one.note}".split())]
        if not named:
            self._refuse(cited.source)
        elif not (said and holding):
            self.problems.append(
                Problem("quotation", f"{cited.source} does not say “{cited.cited_text[:200]}”.")
            )
        else:
            self.marks.append(Mark(cited.start, cited.end, holding[:1], "attached"))
            if place := locate(cited.cited_text, holding[0].quote):
                self.places.setdefault(id(holding[0]), place)

    def _bracket(self, found: re.Match[str]) -> bool:
        """False if it is no citation, but one of the game's symbols or part of a quotation."""
        inner = found[1].strip()
        quoted = any(one.start < found.start() < one.end for one in self.quotations)
        is_a_card = not quoted and any(one.kind == "card" and one.tag == found[0] for one in self.sources)
        if not is_a_card and (fold(found[0]) in fold(self.read) or inner in _ASIDES):
            return False
        names = [inner] if self._named(inner) else self._listed(inner)
        named = [self._named(name) for name in names]
        if all(named):
            self.marks.append(Mark(*found.span(), [one for sources in named for one in sources], "bracket"))
        elif quoted or self.scope.game.symbols.filter(code=found[0]).exists():
            return False
        else:
            self._refuse(next(name for name, sources in zip(names, named, strict=True) if not sources))
        return True

    def _listed(self, inner: str) -> list[str]:
        """A card's name may have a comma or an "and" of its own."""
        tags = sorted({name_of(one) for one in self.sources}, key=len, reverse=True)
        whole = "".join(f"{re.escape(tag)}(?=[;,]| and |$)|" for tag in tags)
        names = re.findall(rf"(?:^|[;,]| and ) *({whole}(?:(?! and )[^;,])*)", inner)
        return [name.strip() for name in names]

    def _named(self, name: str) -> list[Citation]:
        """By its tag, or by anything else that can mean only one source."""
        if exact := [one for one in self.sources if fold(name_of(one)) == fold(name)]:
            return exact
        key = name_key(name)
        found = [one for one in self.sources if one.id and key in _other_names(one)]
        if not found:
            book, typed = split_book([edition.book for edition in self.scope.rules.editions], name)
            rules = self.scope.rules.find(typed, [book] if book else None)
            meant = {(self.scope.rules.edition_of(rule).book.slug, rule.ref) for rule in rules}
            found = self._showing(meant) or self._under(meant) if meant else self._ending_in(typed, book)
            return found if len({one.book for one in found}) == 1 else []
        return found if len({one.tag for one in found}) == 1 else []

    def _showing(self, rules: set[tuple[str, str]]) -> list[Citation]:
        current = {(edition.book.slug, edition.label) for edition in self.scope.rules.editions}
        return [
            one
            for one in self.sources
            if one.kind == "section" and (one.book, one.ref) in rules and (one.book, one.edition) in current
        ]

    def _ending_in(self, typed: str, book: Book | None = None) -> list[Citation]:
        """The one rule of which this is all but the first part, as II-H-2 is of C-II-H-2.

        Where that part is a number, the rest could be of any rule, so the reply must cite this one too.
        """
        cited = {source.tag for mark in self.marks for source in mark.sources}
        found = [
            one
            for one in self.sources
            if one.kind == "section" and (book is None or one.book == book.slug)
            if (parts := _FIRST_PART.fullmatch(one.ref or "")) and parts["rest"] == typed
            if parts["first"].isalpha() or one.tag in cited
        ]
        return found if len({one.tag for one in found}) == 1 else []

    def _under(self, rules: set[tuple[str, str]]) -> list[Citation]:
        """A heading was shown with the rules under it."""
        sections = [one for one in self.sources if one.kind == "section"]
        return [one for one in sections if any((one.book, above) in rules for above in one.trail)]

    def _prose(self, prose: str) -> None:
        for address in _ADDRESS.finditer(self.text):
            if not any(address[0] in f"{one.url} {one.source_url} {one.quote}" for one in self.sources):
                self._refuse(address[0])
        prose = _ADDRESS.sub(lambda address: " " * len(address[0]), prose)
        for mention in mentions_in(self.scope, prose, self.read):
            typed = self.text[mention.start : mention.end]
            shown = self._showing(mention.rules) if mention.rules else self._ending_in(typed)
            past = any(f"{typed}, edition " in one.tag and one.ref == typed for one in self.sources)
            if len({one.tag for one in shown}) == 1:
                self.marks.append(Mark(mention.start, mention.end, shown, "named"))
            elif not (shown or past or self._under(mention.rules)):
                self._refuse(typed)
        known = {word for one in self.sources if one.id for word in name_key(f"{one.id} {one.label}").split()}
        for numbered in _NUMBERED.finditer(prose):
            if not set(name_key(numbered[2]).split()) <= known and numbered[0] not in self.read:
                self._refuse(numbered[0])

    def _quotation(self, quotation: Quotation, words: str) -> None:
        if not words_in(words):
            return
        start, end = sentence_at(self.text, quotation.start)[0], sentence_at(self.text, quotation.end - 1)[1]
        cited = self._cited_in(start, end) or self._cited_in(0, len(self.text))
        # A long rule is shown in stretches, and a citation of one is a citation of the rule.
        for source in [one for one in self.sources if one.tag in {other.tag for other in cited}]:
            if place := locate(words, source.quote):
                self.places[id(source)] = place
                self.marks.append(Mark(quotation.start, quotation.start, [source], "quoted"))
                return
        if any(locate(words, f"{one.label}\n{one.title}\n{one.note}") for one in cited):
            return
        before, after = self.text[start : quotation.start], self.text[quotation.end : end]
        if not is_own_words(words, before, after, self.question, self.sources):
            message = f"These words are not in the source cited for them: {words.strip()[:200]}"
            self.problems.append(Problem("quotation", message))

    def _cited_in(self, start: int, end: int) -> list[Citation]:
        inside = [
            mark for mark in self.marks if self.text[max(mark.start, start) : min(mark.end, end)].strip()
        ]
        return [source for mark in inside for source in mark.sources]

    def _citations(self) -> list[Citation]:
        """Of a rule's stretches, those that were relied on, or else the first."""
        cited = {id(source): source for mark in self.marks for source in mark.sources}
        placed = {source.tag for key, source in cited.items() if key in self.places}
        citations: list[Citation] = []
        for key, source in cited.items():
            if key in self.places:
                start, end = self.places[key]
                highlight = Highlight(start=start, end=end, ref=source.ref if source.refs else None)
                citations.append(source.model_copy(update={"highlight": highlight}))
            elif source.tag not in placed:
                placed.add(source.tag)
                citations.append(source)
        return citations

    def _still_in_force(self, citations: Sequence[Citation]) -> None:
        """An editor may withdraw a ruling while the model is writing."""
        if cited := {int(one.id): one for one in citations if one.kind == "ruling" and one.id}:
            standing = set(rulings_in_force(self.scope).filter(pk__in=cited).values_list("pk", flat=True))
            for pk in cited.keys() - standing:
                self.problems.append(Problem("ref", f"{cited[pk].tag} has been withdrawn."))


def _other_names(source: Citation) -> set[str]:
    names = [f"{source.kind} {source.id}", source.label, source.title, f"{source.kind} {source.title}"]
    return {name_key(name) for name in names if name}


def _blanked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
