from argparse import ArgumentParser
from textwrap import indent
from typing import Any, get_args

from assistant.lookups.icons import with_icons_named
from assistant.lookups.search import Hit, Kind, clean_query, search
from assistant.search.state import catch_up
from rulesite.management.base import ReadCommand, progress_bar


class Command(ReadCommand):
    help = "Search the rules, errata, rulings, cards and terms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "query", nargs="+", metavar="QUERY", help="a question, some words or a rule's number"
        )
        parser.add_argument("-k", type=int, default=6, metavar="N", help="how many hits to show (6)")
        parser.add_argument("--kind", action="append", choices=get_args(Kind), help="only hits of this kind")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        scope, query = self.scope(options), clean_query(" ".join(options["query"]))
        with progress_bar() as progress:
            catch_up(scope.game, progress)
        found = with_icons_named(search(scope, query, options["k"], options["kind"]), lambda: scope.game)
        if found.notice:
            self.warn(found.notice)
        if options["json"]:
            self.say_json(found)
            return
        if found.corrected:
            self.say(f"Showing results for: {found.corrected}", "")
        for number, hit in enumerate(found.results, 1):
            text = (
                "\n".join(f"[{part.ref}] {part.text}" for part in hit.parts)
                if len(hit.parts) > 1
                else hit.text
            )
            self.say(f"{number}. {_source(hit)}", indent(f"{hit.title}\n{text}".strip(), "   "), "")
        if not found.results:
            self.say("Nothing was found. Try other words.")


def _source(hit: Hit) -> str:
    place = ", ".join(filter(None, [hit.book, hit.edition, f"page {hit.page}" if hit.page else None]))
    if hit.kind == "section":
        return f"{hit.ref} ({place})"
    name = f"{hit.authority} ruling" if hit.kind == "ruling" else hit.kind
    about = ", ".join(hit.cites or filter(None, [hit.ref]))
    stale = " (the text has changed since it was checked)" * hit.needs_review
    return name.capitalize() + (f" on {about}" if about else "") + stale
