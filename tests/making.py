"""Short ways to set a scene, all through the real write operations."""

import json
from datetime import date
from io import StringIO

from django.contrib.auth.models import User
from django.core.management import call_command

from assistant.lookups.scope import open_scope
from corpus.actions.games import create_game
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Book, Card, Game, Membership
from importing.documents.outline.nodes import Node, Outline
from importing.editions.planning import plan_edition
from importing.options import Options, Upload
from importing.run import ImportRun
from rulings.actions.errata import save_erratum
from rulings.actions.prepared import save_questions
from rulings.actions.rulings import RuleNumber, save_ruling
from rulings.citations import Citer
from rulings.in_force import RulesInForce
from rulings.models import Erratum, Ruling
from rulings.prepared import Wordings


def day(value):
    return date.fromisoformat(value) if isinstance(value, str) else value


def add_game(slug="skirmish", **fields):
    return create_game(Game(slug=slug, **{"name": slug.capitalize(), **fields}), by=OPERATOR)


def add_book(game, slug="rules", **fields):
    defaults = {"name": slug.capitalize(), "is_default": not game.books.exists()}
    return save_item(Book(game=game, slug=slug, **defaults | fields), by=OPERATOR)


def add_member(game, role, username=None):
    user = User.objects.create_user(username or f"{game.slug}-{role}", password="password", is_staff=True)
    Membership.objects.create(game=game, user=user, role=role)
    return user


def publish(book, label, rules, effective=None, draft=False):
    """`rules` maps each ref to its text, or to (title, text). "4.1" goes under "4" if that is there."""
    roots, nodes = [], {}
    for ref, content in rules.items():
        title, text = content if isinstance(content, tuple) else ("", content)
        above = [other for other in nodes if ref.startswith(other) and not ref[len(other)].isdigit()]
        nodes[ref] = Node(ref=ref, label=ref, title=title, text=text)
        (nodes[max(above, key=len)].children if above else roots).append(nodes[ref])
    options = Options(
        game=book.game.slug, book=book.slug, edition=label, effective=day(effective), draft=draft
    )
    source = Upload(f"{label}.txt", json.dumps(rules).encode())
    run = ImportRun(source.name, options, by=OPERATOR)
    run.carry_out([lambda plan: plan_edition(plan, source, lambda: Outline(roots))])
    return book.editions.get(label=run.report.editions[0].edition)


def lineage(book, ref, on=None):
    [rule] = Citer(book.game).candidates(ref, day(on), book)
    return book.lineages.get(pk=rule.lineage_id)


def add_ruling(book, cites=(), cards=(), **fields):
    """Published, unless `status` says otherwise. `cites` is a ref of the book, or several."""
    fields = {"answer": "Yes, it does.", "status": "published", **fields, "date": day(fields.get("date"))}
    rules = [RuleNumber(ref, book) for ref in ([cites] if isinstance(cites, str) else cites)]
    return save_ruling(Ruling(game=book.game, **fields), by=OPERATOR, rules=rules, cards=list(cards))


def add_question(book, text, ref, written_by="model", **fields):
    """A prepared question on the rule as it is worded today."""
    rules = RulesInForce(book.game, today())
    question = Wordings(rules).question(text, rules.find(ref, [book]), **fields)
    question.written_by = written_by
    return save_questions(book.game, [question], by=OPERATOR)[0]


def add_card(game, name, text="", **fields):
    return save_item(Card(game=game, name=name, text=text, **fields), by=OPERATOR)


def add_erratum(target, before, after, effective=None, revoked=None, **fields):
    """`target` is a card, or `lineage(book, ref)`."""
    fields |= {"card" if isinstance(target, Card) else "lineage": target, "before": before, "after": after}
    erratum = Erratum(
        game=target.owning_game, effective_date=day(effective), revoked_date=day(revoked), **fields
    )
    return save_erratum(erratum, by=OPERATOR)


def scope(game, **options):
    """As the public reads it. Make a new one after each change."""
    return open_scope(game.slug, **options)


def command(*arguments):
    """Run a command in this process and return what it printed. A failure raises a `RulesiteError`."""
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue()
