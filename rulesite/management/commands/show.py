from argparse import ArgumentParser
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from assistant.lookups.icons import with_icons_named
from assistant.lookups.rulings import Ruling
from assistant.lookups.sections import Section, get_section
from rulesite.management.base import ReadCommand


class Command(ReadCommand):
    help = "Print a rule, with its errata and rulings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ref", nargs="+", metavar="REF", help="such as 702.19b, or Rule 7, Section IV")
        parser.add_argument("--edition", metavar="LABEL", help="this edition, not the one in force")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        scope = self.scope(options)
        section = get_section(scope, " ".join(options["ref"]), edition=options["edition"])
        section = with_icons_named(section, lambda: scope.game)
        if options["json"]:
            self.say_json(section)
            return
        self.say(
            ", ".join(
                [
                    section.book_name,
                    f"edition {section.edition}",
                    *[f"page {section.page}"] * bool(section.page),
                ]
            )
        )
        if not section.in_force:
            today = f"Today it is {section.current.ref}." if section.current else section.deprecation_note
            self.say(f"This wording is not in force. {today}".strip())
        self.say("", *_lines(section))
        if section.truncated:
            self.say("Some of what is under it is left out. Show one of its parts to read on.")


def _lines(section: Section) -> Iterator[str]:
    heading = f"{section.ref}  {section.title}".strip()
    yield f"{heading}\n{section.text}".strip() if section.title else f"{heading}  {section.text}".strip()
    yield from (
        f"  Figure: {figure.caption or figure.description or figure.url}" for figure in section.figures
    )
    yield from (f"  It may have been misread: {doubt}" for doubt in section.doubts)
    for erratum in section.errata:
        fit = {"absorbed": ", already in the printed text", "conflict": ", which does not fit this text"}
        dated = f" of {erratum.date}" if erratum.date else ""
        yield f"  Erratum{dated}{fit.get(erratum.state, '')}: “{erratum.before}” → “{erratum.after}”"
    yield from (indent(_ruling(ruling), "  ") for ruling in section.rulings)
    if section.ruling_count > len(section.rulings):
        yield f"  … and {section.ruling_count - len(section.rulings)} more rulings"
    yield ""
    for child in section.children:
        yield from (indent(line, "  ") for line in _lines(child))


def _ruling(ruling: Ruling) -> str:
    about = [ruling.source_name, str(ruling.date or "")]
    about += [f"cited as {cite.cited_as}" for cite in ruling.cites if cite.ref != cite.cited_as]
    about += ["the text has changed since it was checked"] * ruling.needs_review
    label = ", ".join([f"{ruling.authority.capitalize()} ruling", *filter(None, about)])
    return f"{label}: {' '.join(filter(None, [ruling.question, ruling.answer]))}"
