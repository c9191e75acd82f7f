"""Running an import again: the remedies for its refusal, and a form for any other choice."""

from typing import Any

from django import forms
from django.http import HttpRequest

from corpus.admin.forms import AskingForm
from corpus.admin.roles import acts_as, games_of
from corpus.errors import Remedy
from corpus.models import Import, Role
from corpus.naming import MAX_SLUG
from importing.actions import report_of
from importing.editions.placing import MAX_LABEL
from importing.options import Options
from importing.refusals import refusal_of
from rulesite.admin.studio.forms import offer
from rulesite.admin.studio.uploading import KINDS


def options_of(record: Import) -> Options:
    """Its game may have been given another short name since."""
    options = Options.model_validate(record.options)
    return options.but(game=record.game.slug) if record.game else options


def remedies_of(request: HttpRequest, record: Import) -> list[Remedy]:
    """Those that one button settles, and that this user may use."""
    refusal, report = refusal_of(record), report_of(record)
    is_editor = record.game is None or acts_as(request, Role.EDITOR, record.game)
    return [
        remedy
        for remedy in (refusal.remedies if refusal else report.remedies)
        if not remedy.needs and (is_editor or remedy.options.get("draft", True))
    ]


def remedied(request: HttpRequest, record: Import) -> Options | None:
    """The options of the button that was pressed. Anything but a draft shows its plan first."""
    offered = {remedy.label: remedy for remedy in remedies_of(request, record)}
    if (remedy := offered.get(request.POST.get("remedy", ""))) is None:
        return None
    options = options_of(record).but(**remedy.options)
    if "kind" in remedy.options:
        return options.but(for_review=True, draft=True, dry_run=False, mapping={})
    is_correction = remedy.options.get("draft") is False or options.overwrite
    return options.but(dry_run=True, for_review=False) if is_correction else options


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
        self.record, self.options = record, options_of(record)
        self.books = list(record.game.books.all()) if record.game else []
        # The form shows how it was read, and what is left as shown stays its source's to remember.
        self.read_with = self.options.but(**record.report.get("choices", {}))
        super().__init__(request, initial=self.read_with.model_dump())

    def chosen(self) -> Options:
        changes: dict[str, Any] = {
            name: value
            for name, value in self.cleaned_data.items()
            if name in Options.model_fields and (value or None) != (self.initial[name] or None)
        }
        return self.options.but(
            **changes | {name: None for name in ("kind", "date_order") if changes.get(name) == ""}
        )

    def saving(self, options: Options) -> Options:
        """For "Import now": the plan on the page, or with other choices one that takes nobody's work."""
        if options == self.options:
            return options.but(dry_run=False, plan=self.data.get("save", ""))
        return options.but(dry_run=options.overwrite)


class DocumentForm(RepeatForm):
    book = forms.CharField(
        required=False,
        max_length=MAX_SLUG,
        widget=forms.TextInput({"list": "books", "autocomplete": "off"}),
        help_text="One of the game’s books, or a name for a new one. Empty: its main book.",
    )
    edition = forms.CharField(required=False, max_length=MAX_LABEL, help_text="Empty: the file’s name.")
    effective = forms.DateField(label="In force from", required=False)
    language = forms.CharField(required=False, max_length=12, help_text="Such as en or de. Empty: detected.")
    game = forms.ChoiceField()
    field_order = ["game", "book", "edition", "effective", "language", "kind"]

    def __init__(self, request: HttpRequest, record: Import) -> None:
        super().__init__(request, record)
        games = [(game.slug, game.name) for game in games_of(request) if not game.archived]
        offer(self, "game", games if record.game else [(self.options.game, self.options.game), *games])

    def chosen(self) -> Options:
        options = super().chosen()
        if "save" in self.data:
            return self.saving(options)
        if options.dry_run and (options.game, options.edition) == (self.options.game, self.options.edition):
            return options
        return options.but(draft=True, for_review=True, dry_run=False)
