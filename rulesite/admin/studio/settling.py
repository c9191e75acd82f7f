"""Running a document's import again: the choices that answer its refusal, and a form for the rest."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpRequest

from corpus.admin.forms import AskingForm
from corpus.admin.roles import games_of
from corpus.models import Book, Edition, Import
from corpus.naming import MAX_SLUG, display_name, matching_book, matching_editions
from importing.files import is_table
from importing.options import Options
from importing.placing import MAX_LABEL
from rulesite.admin.studio.explaining import flags_in
from rulesite.admin.studio.forms import offer
from rulesite.admin.studio.uploading import KINDS


@dataclass(frozen=True)
class Remedy:
    key: str
    label: str
    note: str
    changes: dict[str, Any]


class RepeatForm(AskingForm):
    """The options of an import, as it last ran."""

    kind = forms.ChoiceField(label="What it holds", choices=KINDS, required=False)
    official = forms.BooleanField(label="Rulings are official, unless they say otherwise", required=False)
    overwrite = forms.BooleanField(
        label="The file wins",
        required=False,
        help_text="Where an editor has changed what it imported before.",
    )

    def __init__(self, request: HttpRequest, record: Import) -> None:
        self.record, self.options = record, Options.model_validate(record.options)
        self.books = list(record.game.books.all()) if record.game else []
        if record.game:  # It may have been given another short name since.
            self.options = self.options.model_copy(update={"game": record.game.slug})
        super().__init__(request, initial=self.options.model_dump())

    def chosen(self) -> Options:
        data = {name: value for name, value in self.cleaned_data.items() if name in Options.model_fields}
        return self.options.model_copy(update=data | {"kind": data["kind"] or None})


class DocumentForm(RepeatForm):
    book = forms.CharField(
        required=False,
        max_length=MAX_SLUG,
        widget=forms.TextInput({"list": "books", "autocomplete": "off"}),
        help_text="One of the game’s books, or a name for a new one. Empty: its main book.",
    )
    edition = forms.CharField(required=False, max_length=MAX_LABEL, help_text="Empty: the file’s name.")
    effective = forms.DateField(label="In force from", required=False)
    game = forms.ChoiceField()
    field_order = ["game", "book", "edition", "effective", "kind"]

    def __init__(self, request: HttpRequest, record: Import) -> None:
        super().__init__(request, record)
        games = [(game.slug, game.name) for game in games_of(request) if not game.archived]
        offer(self, "game", games if record.game else [(self.options.game, self.options.game), *games])

    def remedies(self) -> list[Remedy]:
        flags, stem = flags_in(self.record.error), self._stem()
        book = (
            matching_book(self.books, self.options.book)
            if self.options.book
            else next(iter(self.books), None)
        )
        if book is None or not flags:
            return []
        if "book" in flags:
            name = display_name(stem[:MAX_SLUG])
            return [
                Remedy(
                    "own", f"Add it as a book of its own, “{name}”", "Such as an expansion.", {"book": name}
                ),
                *(
                    Remedy(f"book-{one.pk}", f"It is a new edition of {one}", "", {"book": one.slug})
                    for one in self.books
                ),
            ]
        same = matching_editions(book.editions.all(), self.options.edition or stem)
        return self._for_same_label(book, same[0], "overwrite" in flags) if same else []

    def _stem(self) -> str:
        names = list(self.record.uploads.values_list("name", flat=True)[:2])
        return PurePath(names[0]).stem if len(names) == 1 else self.record.name

    def _for_same_label(self, book: Book, edition: Edition, overwrite: bool) -> list[Remedy]:
        taken = set(book.editions.values_list("label", flat=True))
        free = next(
            label for n in range(2, len(taken) + 3) if (label := f"{edition.label} ({n})") not in taken
        )
        note = "Readers see the corrections at once. " * edition.is_public
        note += "What editors changed is dropped." if overwrite else "What editors changed is kept."
        in_place = {"edition": edition.label, "draft": not edition.is_public, "overwrite": overwrite}
        return [
            Remedy(
                "new",
                f"Add it as a new edition, “{free}”",
                "It arrives as a draft, which you can rename.",
                {"edition": free, "book": book.slug},
            ),
            Remedy("correct", f"Correct “{edition.label}” in place", note, in_place | {"book": book.slug}),
        ]

    def chosen(self) -> Options:
        """A draft, unless the editor pressed the button that corrects a published edition."""
        remedy = next((one for one in self.remedies() if one.key == self.data.get("remedy")), None)
        if remedy:
            return self.options.model_copy(update={"draft": True, "dry_run": False} | remedy.changes)
        options = super().chosen()
        return options.model_copy(update={"draft": True, "dry_run": is_table("", options)})
