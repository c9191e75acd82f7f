"""The form that settles how a table is read: its kind, columns, dates and authority."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.cache import cache
from django.http import HttpRequest

from corpus.admin.forms import dress
from corpus.admin.roles import acts_as
from corpus.errors import InvalidInput
from corpus.folding import fingerprint
from corpus.models import Import, ImportUpload, Role
from corpus.naming import matching_book
from importing.options import Options, Upload
from importing.sorting import holds_table, unpacked
from importing.tables.options import TableOptions, table_options
from rulesite.admin.studio.forms import offer
from rulesite.admin.studio.repeating import RepeatForm
from rulesite.admin.studio.uploading import KINDS

if TYPE_CHECKING:
    from importing.tables.preview import Preview

_FILES_SHOWN = 6
_LABELS = {
    "id": "Its id",
    "card_id": "Card’s id",
    "url": "Source link",
    "rules": "Rules cited",
    "cards": "Cards cited",
    "number": "Publisher’s number",
    "before": "Words before",
    "after": "Words after",
}
_DATE_ORDERS = [
    ("", "Work it out"),
    ("dmy", "Day first: 03/04 is 3 April"),
    ("mdy", "Month first: 03/04 is March 4"),
]


@dataclass(frozen=True)
class Sample:
    upload: ImportUpload
    table: "Preview"

    @property
    def headings(self) -> list[tuple[str, str]]:
        """Each column, with the field that it feeds."""
        fields = {column: _label(field) for field, column in self.table.mapping.items()}
        return [(column, fields.get(column, "")) for column in self.table.columns]


class TableForm(RepeatForm):
    date_order = forms.ChoiceField(label="Dates", choices=_DATE_ORDERS, required=False)
    effective = forms.DateField(label="Date for rows that have none", required=False)
    book = forms.ChoiceField(label="Rule numbers are those of", required=False)
    format = forms.CharField(label="Format, for bans that name none", required=False, max_length=100)
    draft = forms.BooleanField(label="Keep as drafts", help_text="For rulings and errata.", required=False)
    field_order = ["kind", "date_order", "effective", "book", "format", "official", "draft"]

    def __init__(self, request: HttpRequest, record: Import) -> None:
        super().__init__(request, record)
        self.samples = _samples(record, table_options(self.read_with))
        self.file_count = record.uploads.count()
        tables = [sample.table for sample in self.samples]
        kinds = {table.kind for table in tables}
        # One mapping holds for every table of an import, so it is offered only where they are alike.
        fitting = [table for table in tables if table.kind and table.columns]
        alike = fitting and (len(kinds) == 1 or self.options.kind)
        self.table = max(fitting, key=lambda one: (len(one.mapping), one.row_count)) if alike else None
        offer(self, "kind", [kind for kind in KINDS if kind[0] != "rules"])
        offer(self, "book", [("", "Any book"), *((book.slug, book.name) for book in self.books)])
        book = matching_book(self.books, self.read_with.book)
        self.initial = {**self.initial, "book": book.slug if book else ""}
        is_editor = record.game is None or acts_as(request, Role.EDITOR, record.game)
        if self.options.for_review:  # It was refused before it could be told from a book.
            self.options = self.options.but(draft=not is_editor, dry_run=True, for_review=False)
            self.initial["draft"] = not is_editor
        if not is_editor:
            self.options = self.options.but(draft=True)
            self.fields["draft"].disabled = True
            self.initial["draft"] = True
        self._drop_the_needless(kinds)
        self.settings = [self[name] for name in self.fields]
        if self.table:
            self._add_columns(self.table)
            dress(self, request)

    def _drop_the_needless(self, kinds: set[Any]) -> None:
        if not kinds or self.file_count > _FILES_SHOWN:
            return
        needed_by = {
            "date_order": {"rulings", "errata", "legality"},
            "effective": {"rulings", "errata", "legality"},
            "book": {"rulings", "errata", "terms", "questions"},
            "format": {"legality"},
            "official": {"rulings", "cards"},
            "draft": {"rulings", "errata"},
        }
        for name, needing in needed_by.items():
            if not kinds & needing and not self.initial.get(name):
                del self.fields[name]

    def _add_columns(self, table: "Preview") -> None:
        choices = [("", "—"), *((column, column) for column in table.columns)]
        for field in table.fields:
            self.fields[f"column_{field}"] = forms.ChoiceField(
                label=_label(field), choices=choices, required=False, initial=table.mapping.get(field, "")
            )

    @property
    def columns(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("column_")]

    def chosen(self) -> Options:
        """Columns that the editor left alone stay the importer's to work out."""
        options = super().chosen()
        changes: dict[str, Any] = {}
        if options.kind != self.options.kind and not (self.table and options.kind == self.table.kind):
            # The columns on the page were those of another kind.
            return options.but(mapping={}, dry_run=True, for_review=False)
        if self.table:
            mapping = {
                field: column
                for field in self.table.fields
                if (column := self.cleaned_data[f"column_{field}"]) != self.table.mapping.get(field, "")
            }
            if mapping:
                changes |= {"mapping": self.read_with.mapping | mapping, "kind": self.table.kind}
        options = options.but(**changes)
        return self.saving(options) if "save" in self.data else options.but(dry_run=True, for_review=False)


def _label(field: str) -> str:
    return _LABELS.get(field) or field.replace("_", " ").capitalize()


def _samples(record: Import, options: TableOptions) -> list[Sample]:
    """Of its first files, and of any that its refusal names."""
    uploads = sorted(record.uploads.all(), key=lambda upload: upload.name not in record.error)
    options = replace(options, book="")
    return [
        Sample(upload, table)
        for upload in uploads[:_FILES_SHOWN]
        for table in cache.get_or_set(
            f"table:{upload.source_id}:{fingerprint(upload.name, repr(options))}",
            partial(_preview, upload, options),
            600,
        )
        or ()
    ]


def _preview(upload: ImportUpload, options: TableOptions) -> list["Preview"]:
    from importing.tables.preview import preview

    try:
        file = unpacked(Upload(upload.name, bytes(upload.source.data)))
        is_table = holds_table(file, Options(kind=options.kind))
        return preview(*file, options) if is_table else []
    except InvalidInput:  # The import's own refusal says why.
        return []
