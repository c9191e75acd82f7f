"""Sets each kind of text for one game: its symbols, its cross-references and its glossary."""

import re
from collections.abc import Iterable
from functools import cached_property

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assistant.answers import Answer
from assistant.lookups.cards import Card
from assistant.lookups.rulings import Ruling
from assistant.lookups.scope import Scope
from assistant.lookups.sections import Section
from assistant.lookups.terms import Term
from corpus.models import Symbol
from corpus.symbols import ICON, spell_icons
from corpus.tree import tree_of
from rulesite.site.text.glossary import Glossary, glossary_of
from rulesite.site.text.markup import Markup, Range, Span
from rulesite.site.text.matches import corrected_words
from rulesite.site.text.notation import (
    link_addresses,
    link_outward,
    read_emphasis,
    read_markdown,
    spelt_address,
)
from rulings.formatting import Part


class Typesetter:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        symbols = self.scope.rules.kept("symbols", lambda: list(self.scope.game.symbols.all()))
        return {symbol.code: symbol for symbol in symbols if symbol.code.strip()}

    def symbols_in(self, *texts: str) -> list[Symbol]:
        codes = [found[0] for text in texts for found in self._symbol_pattern.finditer(text)]
        return [self.symbols[code] for code in dict.fromkeys(codes)]

    def spelt(self, text: str) -> str:
        """For where no picture can stand, such as a page's title."""
        if not ICON.search(text):
            return text
        return spell_icons(text, {code: symbol.meaning for code, symbol in self.symbols.items()})

    def line(self, text: str, marks: Iterable[Range] = ()) -> SafeString:
        """With no links, so that it can stand in one."""
        return self._finish(Markup(text), marks).inline()

    def plain(self, text: str, marks: Iterable[Range] = ()) -> SafeString:
        markup = Markup(text)
        link_addresses(markup)
        return self._finish(markup, marks).blocks()

    def note(self, text: str, marks: Iterable[Range] = ()) -> SafeString:
        markup = Markup(text)
        read_markdown(markup)
        return self._finish(markup, marks).blocks()

    def passage(
        self, text: str, book: str | None, within: str | None = None, marks: Iterable[Range] = ()
    ) -> SafeString:
        """Words of a book's edition in force, whose rule numbers become links."""
        markup = Markup(text)
        link_addresses(markup)
        for edition in self.scope.rules.editions:
            if edition.book.slug == book:
                tree = tree_of(edition)
                for found in tree.index.references(text, within if within in tree.by_ref else None):
                    if found.ref and not tree.by_ref[found.ref].deprecated:
                        markup.claim(
                            _peek(found.start, found.end, self.scope.links.section(edition, found.ref))
                        )
        return self._finish(markup, marks).blocks()

    def rule(self, section: Section, explained: set[int] | None = None) -> SafeString:
        """Terms whose ids are not yet in `explained` get a link, and join it. With None, no term does."""
        markup = Markup(section.text)
        link_addresses(markup)
        for reference in section.references:
            markup.claim(_peek(reference.start, reference.end, reference.url))
        if explained is not None:
            explained.update(pk for *_span, pk in self._glossary.find(section.title))
        return self._in_force(markup, section.printed_text, explained)

    def card(self, card: Card) -> SafeString:
        return self._in_force(Markup(card.text), card.printed_text, set())

    def ruling(self, ruling: Ruling, marks: Iterable[Range] = ()) -> SafeString:
        """Its answer."""
        return self._finish(self._of_ruling(ruling, "answer"), marks).blocks()

    def question(self, ruling: Ruling) -> SafeString:
        return self._finish(self._of_ruling(ruling, "question")).blocks()

    def question_heading(self, ruling: Ruling) -> SafeString:
        return self._finish(self._of_ruling(ruling, "question")).inline()

    def term(self, term: Term) -> SafeString:
        return self.passage(
            term.definition or term.summary, term.book or (term.rule.book if term.rule else None)
        )

    def lead(self, answer: Answer) -> SafeString:
        """Its only links are to its citations: a model may have been talked into writing any address."""
        markup = Markup(answer.lead)
        for citation in answer.citations:
            is_ours = citation.kind in ("section", "card", "term")
            opening = format_html('<a class="tag" href="{}"{}>', citation.url, " data-peek" * is_ours)
            for found in re.finditer(re.escape(citation.tag), answer.lead):
                start, end = found.span()
                if citation.url.startswith(("/", "http://", "https://")):
                    brackets = Span(start, start + 1, hidden=True), Span(end - 1, end, hidden=True)
                    markup.claim(*brackets, Span(start + 1, end - 1, opening, "</a>"))
        read_emphasis(markup)
        return self._finish(markup).blocks()

    def is_renumbered(self, written: str, ref: str) -> bool:
        """False if `written` is merely another way to write `ref`."""
        return written != ref and all(rule.ref != ref for rule in self.scope.rules.find(written))

    @cached_property
    def _glossary(self) -> Glossary:
        return glossary_of(self.scope)

    @cached_property
    def _symbol_pattern(self) -> re.Pattern[str]:
        codes = [
            r"(?<!\w)" * code[0].isalnum() + re.escape(code) + r"(?!\w)" * code[-1].isalnum()
            for code in sorted(self.symbols, key=len, reverse=True)
        ]
        return re.compile("|".join(codes) or "(?!)")

    def _of_ruling(self, ruling: Ruling, part: Part) -> Markup:
        """A rule number in its prose keeps its wording, and leads to where that rule is today."""
        markup = Markup(getattr(ruling, part))
        for one in (one for one in ruling.styling if one.part == part):
            if one.style != "link":
                markup.tint([(one.start, one.end)], one.style)
            elif one.url:
                markup.claim(_peek(one.start, one.end, one.url), *spelt_address(markup, one.end, one.address))
            else:
                link_outward(markup, one.start, one.end, one.address)
        read_markdown(markup)
        mentions = [link for link in ruling.links if link.kind == "mention"]
        for link in sorted(mentions, key=lambda link: -len(link.text)):
            after = "</a>"
            if self.is_renumbered(link.text, link.target):
                after += format_html(
                    ' <span class="now">({})</span>', _("now %(ref)s") % {"ref": link.target}
                )
            for found in re.finditer(rf"(?<![\w.]){re.escape(link.text)}(?!\w|\.\w)", markup.text):
                markup.claim(Span(*found.span(), _peek(*found.span(), link.url).before, after))
        return markup

    def _in_force(self, markup: Markup, printed: str | None, explained: set[int] | None) -> SafeString:
        if printed is not None:
            markup.tint(corrected_words(printed, markup.text), "ins")
        self._finish(markup)
        if explained is not None:
            for start, end, pk in self._glossary.find(markup.text):
                if pk not in explained and markup.claim(_peek(start, end, self.scope.links.term(pk), "term")):
                    explained.add(pk)
        return markup.blocks()

    def _finish(self, markup: Markup, marks: Iterable[Range] = ()) -> Markup:
        for found in self._symbol_pattern.finditer(markup.text):
            markup.claim(Span(*found.span(), self._symbol(self.symbols[found[0]]), "</abbr>", hidden=True))
        markup.tint(marks)
        return markup

    def _symbol(self, symbol: Symbol) -> str:
        """All but the closing tag."""
        if symbol.picture and not symbol.glyph:
            return format_html(
                '<abbr class="printed-icon" title="{0}"><img src="{1}" alt="{0}" loading="lazy">'
                '<span class="unseen" aria-hidden="true">[{0}]</span>',  # for whoever copies the text
                symbol.meaning or _("icon"),
                self.scope.links.icon(symbol.picture).removeprefix(self.scope.links.root),
            )
        return format_html(
            '<abbr class="symbol" role="img" title="{0}" aria-label="{0}">{1}',
            symbol.meaning or symbol.code,
            symbol.glyph or symbol.code,
        )


def _peek(start: int, end: int, url: str, kind: str = "xref") -> Span:
    return Span(start, end, format_html('<a class="{}" href="{}" data-peek>', kind, url), "</a>")
