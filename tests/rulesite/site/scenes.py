"""A game with one or more of everything that a page can show."""

from corpus.actions.items import save_item
from corpus.actions.patch_notes import save_patch_note
from corpus.actors import OPERATOR
from corpus.models import Format, Legality, PatchNote, Printing, Symbol, Term
from tests.making import add_book, add_card, add_erratum, add_game, add_ruling, day, lineage, publish


def furnish(slug="skirmish", words="Plain words", size=1, **fields):
    """`words` go into every field that holds text. `size` is how many there are of each thing."""
    named = {"name": words, "description": words, "attribution": words}
    game = add_game(slug, **named, piece_name=words[:40], piece_name_plural=words[:40], **fields)
    book, extra = add_book(game, name=words), add_book(game, "extra", name=words, kind="expansion")
    numbers = range(1, size + 1)
    for label, start in (("old", "2024-01-01"), ("new", "2025-01-01")):
        rules = {f"1.{n}": f"Ships {n} sail, {label}. {words} See rule 1.1." for n in numbers}
        table = f"| {words} | b |\n| c | {words} |\n\nExample: {words}"
        publish(book, label, {"1": (words, table)} | rules, start)
    publish(extra, words[:60], {words[:60]: (words, words)})
    format = save_item(Format(game=game, name=words, slug="open"), by=OPERATOR)
    save_item(Symbol(game=game, code="[x]", glyph=words[:10], meaning=words), by=OPERATOR)
    dated = {"date": day("2025-02-01")}
    for n in numbers:
        boxes = {"type_line": words, "extra_text": [[words, words]], "stats": {words: [words]}}
        card = add_card(game, f"Ships {n} {words}", f"{words} [x] Deal one.", code=f"{n} {words}", **boxes)
        printed = dict.fromkeys(("code", "set_name", "number", "rarity"), words[:50])
        save_item(Printing(card=card, **printed), by=OPERATOR)
        rule = lineage(book, f"1.{n}")
        told = dict.fromkeys(("number", "topic", "source_name"), words[:100])
        answer = f"{words} See rule 1.{n}."
        add_ruling(book, f"1.{n}", [card], question=f"Ships {n}? {words}", answer=answer, **told, **dated)
        add_erratum(rule, "sail", words, "2025-03-01", note=words, source_name=words)
        add_erratum(card, "Deal one", f"Deal two {words}", "2025-03-01", note=words)
        defined = dict.fromkeys(("definition", "summary", "category"), words[:100])
        save_item(
            Term(game=game, name=f"Ships {n} {words}", aliases=[words], lineage=rule, **defined), by=OPERATOR
        )
        ban = Legality(game=game, card=card, format=format, reason=words, effective_date=dated["date"])
        save_item(ban, by=OPERATOR)
        noted = dict.fromkeys(("title", "release", "category", "summary", "body"), words[:100])
        note = PatchNote(game=game, slug=f"note-{n}", **noted, **dated)
        save_patch_note(note, by=OPERATOR, rules=[rule], cards=[card])
    return game


def entrances():
    """The pages that no link leads to, and the game's front page."""
    pages = ["", "ask?q=ships", "ask?q=1.1", "search?q=ships", "suggestions?q=ships", "sitemap.xml"]
    return [f"/games/skirmish/{page}" for page in pages]
