"""What the first release's imports left: their journals in today's form, their sources and their origins."""

import hashlib
from collections import defaultdict

from django.core.serializers.json import DjangoJSONEncoder
from django.db import migrations

from corpus.folding import fingerprint

UNKNOWN = {"?": "unknown"}
KINDS = {
    "corpus.card": "cards",
    "corpus.term": "terms",
    "rulings.erratum": "errata",
    "corpus.legality": "legality",
    "rulings.ruling": "rulings",
}
CHOICES = ("kind", "mapping", "official", "format", "book", "date_order")
DERIVED = {"id", "version", "stamp", "keys", "name_key", "question_key"}
SECTION = ["ref", "label", "title", "text", "examples", "page", "needs_proofreading", "deprecated"]
SECTION += ["deprecation_note", "imported"]


def upgrade(apps, schema_editor):
    Import = apps.get_model("corpus", "Import")
    mark_origins(apps, Import.objects.values_list("name", flat=True))
    for game in apps.get_model("corpus", "Game").objects.all():
        records = Import.objects.filter(game=game, status="done", journal__has_key="steps")
        later = Later(apps, game)
        for pk in list(records.order_by("-pk").values_list("pk", flat=True)):
            record = Import.objects.get(pk=pk)
            Import.objects.filter(pk=pk).update(journal=later.convert(record))
            add_sources(apps, record, later.lists)
        hide_if_unopened(apps, game)


def mark_origins(apps, names):
    """An editor may have typed such words as a reason, so only those of a real import count."""
    names = list(set(names))
    for model in apps.get_models():
        if any(field.name == "history_origin" for field in model._meta.fields):
            model.objects.filter(history_change_reason="As imported", history_user=None).update(
                history_origin="import"
            )
            for origin, opening in (("import", "Imported from"), ("undo", "Undid the import of")):
                for start in range(0, len(names), 200):
                    reasons = [
                        f"{opening} {name}"[:end] for name in names[start : start + 200] for end in (100, 400)
                    ]
                    model.objects.filter(history_change_reason__in=reasons).update(history_origin=origin)


class Later:
    """Goes back through a game's imports. What one left is what the next found, or else what is there now."""

    def __init__(self, apps, game):
        self.apps = apps
        self.rows, self.outlines, self.lists = {}, {}, {}
        self.uids = dict(
            apps.get_model("corpus", "Lineage").objects.filter(book__game=game).values_list("pk", "uid")
        )

    def convert(self, record):
        steps, versions = record.journal["steps"], record.journal.get("versions", {})
        found, outlines, self.lists = {}, {}, {}
        for step in steps:
            if step["step"] == "rewritten":
                outlines.setdefault(step["ids"][0], step["rows"])
            elif step["model"] != "corpus.section":
                model = self.apps.get_model(step["model"])
                former = {one["pk"]: serialised(model, one["fields"]) for one in step.get("before", [])}
                for pk in step["ids"]:
                    found.setdefault((step["model"], pk), former.get(pk))
        self.load(found)
        rows = []
        for (label, pk), before in found.items():
            left, version = self.rows.get((label, pk)), versions.get(label, {}).get(str(pk))
            if label == "corpus.edition" and before is None:
                outlines[pk] = []
            if entry := self.entry(record, label, before, left, version):
                rows.append([label, pk, *entry])
            if label in KINDS and left and left["imported"].get("list"):
                self.lists.setdefault(left["imported"]["list"], KINDS[label])
            self.rows[label, pk] = before
        journal = {"at": record.created_at.isoformat(), "rows": rows, "outlines": [], "restated": {}}
        for pk, before in outlines.items():
            now = self.sections(pk)
            left = as_left(self.outlines.get(pk, now), versions.get("corpus.edition", {}).get(str(pk)))
            pointers = {row["lineage_id"]: row for row in now}
            journal["outlines"].append(
                [pk, self.packed(before, pointers), left and self.packed(left, pointers)]
            )
            self.outlines[pk] = before
        return journal

    def load(self, found):
        ids = defaultdict(list)
        for label, pk in found.keys() - self.rows.keys():
            ids[label].append(pk)
        for label, of_model in ids.items():
            for start in range(0, len(of_model), 500):
                for row in (
                    self.apps.get_model(label).objects.filter(pk__in=of_model[start : start + 500]).values()
                ):
                    self.rows[label, row["id"]] = {name: plain(value) for name, value in row.items()}

    def entry(self, record, label, before, left, version):
        if left is None:
            is_removed = before and (
                label in ("rulings.citation", "corpus.printing") or before.get("edition_id")
            )
            return [content(before), None] if is_removed and version is None else None
        if label == "corpus.edition":
            return [None, {}] if before is None else edition_entry(record, before, left)
        if version not in (None, str(left.get("version"))):  # An editor has changed it since.
            left = left | as_imported(before, left)
        if before is None:
            return [None, {name: value for name, value in content(left).items() if name != "imported"}]
        names = [name for name in content(before) if before[name] != left[name]]
        return (
            [{name: before[name] for name in names}, {name: left[name] for name in names}] if names else None
        )

    def sections(self, edition):
        stored = (
            self.apps.get_model("corpus", "Section").objects.filter(edition=edition).order_by("order", "pk")
        )
        rows = list(stored.values(*SECTION, "lineage_id", "see_also", "keywords", "parent__ref"))
        return [row | {"parent": row.pop("parent__ref")} for row in rows]

    def packed(self, rows, pointers):
        for row in rows:  # A rule that has been deleted since needs a name all the same.
            self.uids.setdefault(
                row["lineage_id"], hashlib.sha256(str(row["lineage_id"]).encode()).hexdigest()[:16]
            )
        uids = {row["ref"]: self.uids[row["lineage_id"]] for row in rows}
        return [
            {name: row[name] for name in SECTION}
            | {name: pointers.get(row["lineage_id"], {}).get(name, []) for name in ("see_also", "keywords")}
            | {"uid": uids[row["ref"]], "parent": uids.get(row["parent"])}
            for row in rows
        ]


def as_left(rows, version):
    """The sections as the import left them, as far as that can be told. None if their places have changed."""

    def own(row):
        return fingerprint(row["title"], row["text"], *row["examples"])

    def whole(print_of):
        return fingerprint(
            *(f"{row['ref']} {row['parent']} {row['lineage_id']} {print_of(row)}" for row in rows)
        )

    if whole(own) == version:
        return rows
    if whole(lambda row: row["imported"]) == version:
        return [row if own(row) == row["imported"] else row | {"text": ""} for row in rows]
    return None


def as_imported(before, left):
    """The values that the import gave an item, by what the item remembers of its file."""
    said = {name: value for name, value in left.get("imported", {}).items() if name in content(left)}
    if before is None:
        return said or {
            next(
                name
                for name in ("name", "code", "use", "answer", "after", "title", "aliases", "status")
                if name in left
            ): UNKNOWN
        }
    if not said:
        return {name: UNKNOWN for name in content(before) if before[name] != left[name]}
    last = before["imported"]
    taken = {
        name: value
        for name, value in said.items()
        if last.get(name) != value and last.get(name) == before[name]
    }
    return before | taken | {"imported": left["imported"]}


def edition_entry(record, before, left):
    """Its label is never an import's doing, and its status and date only if the import's report has them."""
    after = {name: left[name] for name in ("source_id", "source_name", "report")}
    for report in record.report.get("editions", []):
        if report["edition"] == before["label"]:
            after |= {"status": "published" if report["published"] else "draft"}
            after |= {"effective_date": report["effective_date"]}
            after |= {"published_at": left["published_at"]} if report["published"] else {}
    names = [name for name in after if after[name] != before[name]]
    return [{name: before[name] for name in names}, {name: after[name] for name in names}]


def serialised(model, fields):
    names = {field.name: field.attname for field in model._meta.concrete_fields}
    defaults = {field.attname: plain(field.get_default()) for field in model._meta.concrete_fields}
    return defaults | {names[name]: value for name, value in fields.items() if name in names}


def content(row):
    return {name: value for name, value in row.items() if name not in DERIVED}


def plain(value):
    return DjangoJSONEncoder().default(value) if hasattr(value, "isoformat") else value


def add_sources(apps, record, lists):
    """The latest import is seen first, and its choices win."""
    Source = apps.get_model("corpus", "Source")
    choices = {name: record.options[name] for name in CHOICES if record.options.get(name)}
    if record.url and record.edition_id and not lists:
        slug = record.edition.book.slug
        lists, choices = {f"book {slug}": "rules"}, {"kind": "rules", "book": slug}
    for key, kind in lists.items() if choices or record.url else ():
        name = record.name if len(lists) == 1 else f"{key}."
        defaults = {"name": name[:300], "kind": kind, "url": record.url}
        source, _ = Source.objects.get_or_create(game_id=record.game_id, key=key[:320], defaults=defaults)
        source.choices = choices | source.choices
        source.save()


def hide_if_unopened(apps, game):
    editions = apps.get_model("corpus", "Edition").objects.filter(book__game=game)
    published = [
        editions.filter(status="published"),
        game.rulings.filter(status__in=["published", "superseded"]),
        game.errata.filter(is_draft=False),
        game.terms.filter(edition=None),
        *(game.cards, game.legality, game.patch_notes),
    ]
    if game.imports.exists() and not any(rows.exists() for rows in published):
        type(game).objects.filter(pk=game.pk).update(is_unopened=True)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0008_receipts_and_derived_ends"), ("rulings", "0006_derived_ends")]

    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
