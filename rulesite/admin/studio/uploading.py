"""The upload form. Documents arrive as drafts, and tables are tried out before anything is saved."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.text import capfirst

from corpus.admin.pages import admin_url, page, show_refusal
from corpus.dates import today
from corpus.errors import InvalidInput, RulesiteError
from corpus.models import Import
from corpus.naming import MAX_SLUG
from importing.editions.placing import MAX_LABEL
from importing.limits import check_size
from importing.options import KIND_NAMES, PASTED, Options, Upload
from importing.queueing import queue_import
from importing.sorting import holds_table, pasted, pictures_named, unpacked
from importing.suffixes import is_archive, is_picture
from rulesite.admin.studio.forms import NEW, DestinationForm, Radios

KINDS = [("", "Work it out from the file"), *((kind, capfirst(name)) for kind, name in KIND_NAMES.items())]
_SOURCES = [("files", "Files"), ("url", "Web address"), ("text", "Paste text")]
_SEVERAL = [
    ("chapters", "The chapters of one book"),
    ("books", "Separate books, each named after its file"),
    ("editions", "Editions of one book, the earliest first by file name"),
]


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = FilesInput({"class": "st-drop"})

    def clean(self, value: Any) -> list[Upload]:
        try:
            for file in value or ():
                check_size(file.name, file.size)
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None
        return sorted(Upload(file.name, file.read()) for file in value or ())


class UploadForm(DestinationForm):
    source = forms.ChoiceField(choices=_SOURCES, initial="files", required=False, widget=Radios)
    files = FilesField(  # type: ignore[assignment]  # Declared fields leave the class, so no clash.
        required=False,
        help_text="Rulebooks and FAQs: PDF, DOCX, Markdown, HTML or text. Lists: CSV, XLSX, ODS or JSON. "
        "Cards’ pictures: with their list or named by id, loose or in a ZIP.",
    )
    url = forms.URLField(
        label="Address",
        required=False,
        max_length=2000,
        assume_scheme="https",
        help_text="Of a file or a web page that anyone can open.",
    )
    text = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea,
        help_text="Rules, questions with their answers, or cells copied from a spreadsheet.",
    )
    several = forms.ChoiceField(
        label="These documents are", choices=_SEVERAL, initial="chapters", required=False, widget=Radios
    )
    kind = forms.ChoiceField(label="What it holds", choices=KINDS, required=False)
    edition = forms.CharField(
        required=False,
        max_length=MAX_LABEL,
        help_text="Such as “2026” or “1.4”. Empty: the file’s name.",
    )
    effective = forms.DateField(
        label="In force from", required=False, help_text="You can also set this when you publish."
    )
    official = forms.BooleanField(label="Any rulings in it are official", required=False)
    watch = forms.BooleanField(
        label="Look again daily",
        required=False,
        help_text="A change at the address waits on the dashboard, and is never published by itself.",
    )
    sha256 = forms.RegexField(
        r"^[0-9a-fA-F]{64}$",
        label="SHA-256",
        required=False,
        strip=True,
        help_text="Optional. The download is refused if it differs.",
        error_messages={"invalid": "A SHA-256 is 64 hexadecimal digits."},
    )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        given = [name for name, _ in _SOURCES if str(data.get(name) or "").strip()]
        if data.get("source") not in given and len(given) == 1:
            data["source"] = given[0]
        source = data["source"] = data.get("source") or "files"
        if source not in given and source not in self.errors:
            self.add_error(source, "Choose a file, give an address or paste some text.")
        return data

    def queue(self) -> list[Import]:
        data, game = self.cleaned_data, self.settle_game()
        book = self.chosen_book()
        options = Options(
            game=game.slug,
            book=book.slug if book else data["new_book"] if data["book"] == NEW else "",
            edition=data["edition"],
            effective=data["effective"],
            kind=data["kind"] or None,
            official=data["official"] or None,
            draft=True,
            for_review=True,
        )
        if data["source"] == "url":
            options = options.but(sha256=data["sha256"], watch=data["watch"])
            return [queue_import(options, by=self.request.user, url=data["url"])]
        is_pasted = data["source"] == "text"
        files = [pasted(data["text"], f"{PASTED} {today()}", options)] if is_pasted else data["files"]
        tables = [file for file in files if is_archive(file.name) or holds_table(unpacked(file), options)]
        pictures = [file for file in files if is_picture(file.name)]
        documents = [file for file in files if file not in tables and not is_picture(file.name)]
        if tables or not documents:  # The pictures that no document shows are of cards.
            shown = pictures_named([file.name for file in pictures], documents)
            tables += [file for file in pictures if file.name not in shown]
        batches = list(self._of_documents([file for file in files if file not in tables], options))
        batches += [(tables, options.but(edition=""))] * bool(tables)  # last, as they may cite the books
        return [
            queue_import(options, by=self.request.user, files=files, name=_name_of(files))
            for files, options in batches
        ]

    def _of_documents(self, files: list[Upload], options: Options) -> Iterator[tuple[list[Upload], Options]]:
        pictures = {file.name: file for file in files if is_picture(file.name)}
        documents = [file for file in files if file.name not in pictures]
        several = self.cleaned_data["several"] if len(documents) > 1 else ""

        def illustrated(file: Upload) -> list[Upload]:
            return [file, *(pictures[name] for name in pictures_named(pictures, [file]))]

        if several == "books":  # The longest is most likely the core rules, and a game's first book is those.
            for file in sorted(documents, key=lambda file: -len(file.data)):
                yield illustrated(file), options.but(book=PurePath(file.name).stem[:MAX_SLUG])
        elif several == "editions":
            for file in sorted(documents, key=_by_number):
                yield illustrated(file), options.but(edition="", effective=None)
        elif files:
            yield [*documents, *pictures.values()], options


def _by_number(file: Upload) -> str:
    """So that 1.9 comes before 1.10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), PurePath(file.name).stem.casefold())


def _name_of(files: Sequence[Upload]) -> str:
    return files[0].name + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")


def upload_view(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request)
    if form.is_valid():
        try:
            with transaction.atomic():
                records = form.queue()
        except RulesiteError as error:
            show_refusal(form, error)
        else:
            ids = [record.pk for record in records]
            return HttpResponseRedirect(
                admin_url(Import, "batch", id=ids) if ids[1:] else admin_url(records[0])
            )
    return page(request, "studio/upload", "Import a file", form=form, lost_files=bool(request.FILES))
