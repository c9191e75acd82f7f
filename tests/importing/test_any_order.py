"""Imports, corrections, edits, mends, exports and undos in random order, against a plain model.

Set SEQUENCES to play more than CI does.
"""

import os
import random
import re
from contextlib import suppress
from dataclasses import dataclass

import pytest
from django.db import transaction

from corpus.actions.items import delete_item
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.errors import Conflict, InvalidInput
from corpus.models import Import, Section
from importing.folders import import_folder
from importing.folders.exports.dumping import dump_game
from importing.folders.exports.writing import export_game
from importing.options import Options
from importing.run import ImportRun
from rulings.actions.mending import merge_sections, move_section, rename_section
from rulings.spreadsheets import rulings_csv
from tests.importing.scenes import change, ingest, undo
from tests.making import add_card

CARDS = ["Ladder", "Hive", "Well"]
WORDS = [
    "plum",
    "quince",
    "medlar",
    "damson",
    "walnut",
    "cherry",
    "almond",
    "citron",
    "sorrel",
    "fennel",
    "radish",
    "turnip",
    "parsnip",
    "chive",
]
STEPS = 25


def merge(base, theirs, ours):
    """The model: the table of a three-way merge. Returns the items, and the keys that are in conflict."""
    result, conflicts = {key: dict(fields) for key, fields in ours.items()}, set()
    for key, new in theirs.items():
        was = base.get(key)
        if key not in ours:
            result |= {} if was else {key: new}
            continue
        for field, value in new.items():
            if field in CARDS:  # A citation is there or not, so it cannot conflict.
                result[key][field] = value if value != was[field] else ours[key][field]
            elif ours[key][field] == was[field]:
                result[key][field] = value
            elif value not in (was[field], ours[key][field]):
                conflicts.add(key)
    return result, conflicts


@dataclass
class Done:
    record: Import
    kind: str
    base: dict  # what the source had said until then


class Season:
    def __init__(self, game, seed, folder):
        self.game, self.random, self.folder = game, random.Random(seed), folder
        self.count = 0
        self.cards = {name: add_card(game, name) for name in CARDS}
        self.files = {"list": {}, "book": {}}
        self.bases = {"list": {}, "book": {}}
        self.done, self.exports = [], []
        self.edits = {}  # (kind, key, field) -> value, for as long as an editor's value is meant to stand
        for _ in range(4):
            self.add_row()
            self.add_rule()

    # What the publisher does

    def fresh(self):
        self.count += 1
        return f"{self.random.choice(WORDS)}{self.count}"

    def add_row(self):
        fields = {"answer": f"Use {self.fresh()}.", "topic": "", "status": "published"}
        self.files["list"][f"Q{100 + self.count}"] = fields | {
            card: self.random.random() < 0.3 for card in CARDS
        }

    def add_rule(self):
        key, rules = self.fresh(), list(self.files["book"].items())
        words = " ".join(self.fresh() for _ in range(9))
        rules.insert(self.random.randint(0, len(rules)), (key, {"text": f"Rule {key} needs {words} now."}))
        self.files["book"] = dict(rules)

    def correct_list(self):
        key = self.random.choice(list(self.files["list"]))
        field = self.random.choice(["answer", "topic", "status", *CARDS])
        self.files["list"][key] = self.files["list"][key] | {
            field: self.other(field, self.files["list"][key][field])
        }

    def correct_book(self):
        key = self.random.choice(list(self.files["book"]))
        self.files["book"][key] = {
            "text": re.sub(r"\w+\.$", f"{self.fresh()}.", self.files["book"][key]["text"])
        }

    def drop(self):
        file = self.files[self.random.choice(["list", "book"])]
        if len(file) > 4:
            del file[self.random.choice(list(file))]

    def other(self, field, value):
        if field == "status":
            return "withdrawn" if value == "published" else "published"
        return not value if field in CARDS else f"Try {self.fresh()}."

    def send(self, kind, **options):
        if kind == "book":
            rules = [f"1.{n}. {one['text']}" for n, one in enumerate(self.files["book"].values(), 1)]
            return ingest("rules.md", "\n\n".join(["# 1. Growing", *rules]), edition="first", **options)
        rows = [
            ",".join(
                [
                    key,
                    f"What of {key}?",
                    one["answer"],
                    one["topic"],
                    one["status"],
                    ";".join(filter(one.get, CARDS)),
                ]
            )
            for key, one in self.files["list"].items()
        ]
        return ingest("log.csv", "\n".join(["number,question,answer,topic,status,cards", *rows]), **options)

    # What the site has

    def sections(self):
        found = Section.objects.filter(edition__book__game=self.game).exclude(text="").order_by("order")
        return {one.text.split()[1]: one for one in found}

    def site(self, kind):
        if kind == "book":
            return {key: {"text": one.text} for key, one in self.sections().items()}
        return {
            one.number: {field: getattr(one, field) for field in ("answer", "topic", "status")}
            | {card: card in [cited.cited_as for cited in one.citations.all()] for card in CARDS}
            for one in self.game.rulings.prefetch_related("citations")
        }

    def whole(self):
        self.game.refresh_from_db()
        return dump_game(self.game), list(self.game.sources.values_list("key", "choices", "said"))

    # What editors do

    def import_file(self):
        kind = self.random.choice(["list", "book"])
        before, ours, theirs, base = self.whole(), self.site(kind), dict(self.files[kind]), self.bases[kind]
        if kind == "list":  # A row that was dropped and comes back is still the item that it was.
            base = {key: fields for key, fields in base.items() if key in ours or fields.get("listed")}
        expected, conflicts = merge(base, theirs, ours)
        for key in base.keys() - theirs.keys() if kind == "book" else ():
            if ours.get(key) == base[key]:
                del expected[key]
        last = Import.objects.first()

        shown = self.send(kind, dry_run=True).changes
        assert self.whole() == before
        report = self.send(kind)

        assert report.changes == shown
        assert self.site(kind) == expected
        assert len([one for one in shown if one.outcome == "conflict"]) >= len(conflicts)
        after, record = self.whole(), Import.objects.first()
        assert {one.outcome for one in self.send(kind).changes} <= {"gone", "kept"}
        assert (self.whole(), Import.objects.first()) == (after, record)
        if record == last:
            return
        if self.random.random() < 0.25:
            undo(record)
            assert self.whole() == before
            return
        self.done.append(Done(record, kind, self.bases[kind]))
        listed = {key: fields | {"listed": key in theirs} for key, fields in (base | theirs).items()}
        self.bases[kind] = listed if kind == "list" else theirs
        # Once the source has come round to an editor's value, the value is the source's to change.
        self.edits = {
            (of, key, field): value
            for (of, key, field), value in self.edits.items()
            if of != kind or theirs.get(key, {}).get(field) != value
        }

    def edit_ruling(self):
        if ruling := self.pick(list(self.game.rulings.order_by("pk"))):
            now, field = (
                self.site("list")[ruling.number],
                self.random.choice(["answer", "topic", "status", *CARDS]),
            )
            now[field] = self.other(field, now[field])
            cards = [self.cards[name] for name in CARDS if now[name]]
            change(
                ruling,
                "Imported from a friend",
                **{"cards": cards} if field in CARDS else {field: now[field]},
            )
            if field in ("answer", "topic"):
                self.edits["list", ruling.number, field] = now[field]

    def delete_ruling(self):
        if ruling := self.pick(list(self.game.rulings.order_by("pk"))):
            self.forget("list", ruling.number)
            delete_item(ruling, by=OPERATOR)

    def mend(self):
        sections = self.sections()
        if len(sections) < 3:
            return
        (key, one), (other_key, other) = self.random.sample(list(sections.items()), 2)
        action = self.random.choice(["reword", "move", "renumber", "merge", "delete"])
        with suppress(Conflict, InvalidInput):
            if action == "reword":
                self.edits["book", key, "text"] = change(one, text=f"{one.text} Or {self.fresh()}.").text
            elif action == "move":
                move_section(one, other, self.random.choice(["before", "after", "under"]), by=OPERATOR)
            elif action == "renumber":
                rename_section(one, by=OPERATOR, ref=f"9.{self.count}", label="", title="")
                self.count += 1
            elif action == "merge":
                self.edits["book", other_key, "text"] = merge_sections(one, other, by=OPERATOR).text
            else:
                delete_section(one, by=OPERATOR)
        for gone in sections.keys() - self.sections().keys():
            self.forget("book", gone)

    def forget(self, kind, key):
        self.edits = {edit: value for edit, value in self.edits.items() if edit[:2] != (kind, key)}

    def export(self):
        export_game(self.game, self.folder / str(len(self.exports)))
        self.exports.append(rulings_csv(self.game))

    def import_export(self):
        """Untouched, it holds nothing that the site has not had. It may bring back what was undone."""
        if not self.exports:
            return
        number, before = self.random.randrange(len(self.exports)), (self.site("list"), self.site("book"))
        with transaction.atomic(), suppress(Conflict):
            if self.random.random() < 0.5:
                import_folder(ImportRun("export", Options(), by=OPERATOR), self.folder / str(number))
            elif self.exports[number].count("\n") > 1:
                ingest("rulings.csv", self.exports[number])
            for kind, items in zip(("list", "book"), before, strict=True):
                assert {key: self.site(kind)[key] for key in items} == items
            transaction.set_rollback(True)

    def undo_any(self):
        if not (done := self.pick(self.done)):
            return
        later = [one for one in self.done[self.done.index(done) + 1 :] if one.kind == done.kind]
        self.done.remove(done)
        undo(done.record, keep_changes=True)
        if later:
            later[0].base = done.base
        else:
            self.bases[done.kind] = done.base
        # What an undo leaves of an editor's is theirs, and the model has no more to say of it.
        return self.site(done.kind).keys() - self.bases[done.kind].keys() or later

    def pick(self, items):
        return self.random.choice(items) if items else None

    def play(self):
        publisher = [
            self.add_row,
            self.add_rule,
            self.correct_list,
            self.correct_list,
            self.correct_book,
            self.drop,
        ]
        editors = [self.edit_ruling, self.edit_ruling, self.mend, self.mend, self.delete_ruling, self.export]
        for _ in range(STEPS):
            self.random.choice(publisher)()
            step = self.random.choice([*editors, *[self.import_file] * 4, self.import_export, self.undo_any])
            has_ended = step()
            self.check()
            if has_ended:
                break
        while self.done:
            self.undo_any()
            self.check()

    def check(self):
        sites = {kind: self.site(kind) for kind in self.files}
        for (kind, key, field), value in self.edits.items():
            assert sites[kind][key][field] == value


SEEDS = range(int(os.environ.get("SEQUENCES", 4)))


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 0)) for seed in SEEDS]
)
def test_no_order_of_events_loses_an_edit(game, seed, tmp_path):
    Season(game, seed, tmp_path).play()
