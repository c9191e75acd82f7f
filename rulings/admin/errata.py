"""Errata: the form, which shows what one will do as it is typed, and how each fits its text today."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import format_html

from corpus.actions.items import InvalidItem
from corpus.admin.forms import ItemForm
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, Tone, admin_url, badge, run_each
from corpus.admin.roles import acts_as
from corpus.admin.rules import rule_names
from corpus.admin.scoped import View
from corpus.dates import today
from corpus.matching.diff import word_diff
from corpus.models import Role
from corpus.templatetags.differences import render_diff
from rulings.actions.errata import check_erratum, publish_erratum, save_erratum, text_before
from rulings.admin import retiring
from rulings.admin.exporting import download
from rulings.admin.states import erratum_state
from rulings.errata import Fit, correct
from rulings.in_force import RulesInForce
from rulings.models import Erratum
from rulings.quoting import Quoter
from rulings.review import fit_in_force
from rulings.spreadsheets import errata_csv

STANDINGS: dict[str, tuple[Tone, str]] = {
    "Draft": ("plain", "Readers do not see it."),
    "Upcoming": ("info", "It takes effect by itself on its date."),
    "Revoked": ("plain", "It applies only to dates before it was revoked."),
    "Not found": ("warning", "The rule or card that it names is not in this game. Choose the right one."),
    Fit.APPLIED.title(): ("good", "Readers see the corrected text, and can still see the printed one."),
    Fit.ABSORBED.title(): ("info", "The text has this correction already, so it is not applied again."),
    Fit.CONFLICT.title(): (
        "warning",
        "It does not fit the text in force, so readers see it beside the text.",
    ),
}


def standing_of(erratum: Erratum, rules: RulesInForce) -> str:
    if erratum.is_draft:
        return "Draft"
    if not erratum.applies_on(rules.day):
        return "Upcoming" if erratum.is_upcoming(rules.day) else "Revoked"
    if not erratum.lineage_id and not erratum.card_id:
        return "Not found"
    return (fit_in_force(erratum, rules)[0] or Fit.CONFLICT).title()


class ErratumForm(ItemForm):
    def set_up(self) -> None:
        self.fields["card"].label = "Or card"
        if self.instance.pk is None:
            self.initial = {"effective_date": today(), **self.initial}
        if not self.by_editor:
            self.initial = {**self.initial, "is_draft": self.instance.is_draft or not self.instance.pk}
            self.fields["is_draft"].disabled = True
            self.fields["is_draft"].help_text = "An editor will publish it."


@admin.register(Erratum)
class ErratumAdmin(ItemAdmin):
    form = ErratumForm
    add_role = Role.CONTRIBUTOR
    introduction = "An erratum changes the wording of a rule or card, from its date until it is revoked."
    list_display = ["target", "correction", "standing", "state", "game"]
    list_filter = ["is_draft"]
    ordering = ["-pk"]
    search_fields = ["before", "after", "note", "card__name", "cited_as"]
    actions = ["publish", "revoke", "export", "delete_selected"]
    preview_template = "erratum_preview"
    deletion_note = "Past dates lose the correction too. To end an erratum but keep the record, revoke it."
    fieldsets = [
        (
            None,
            {"fields": ["game", "lineage", "card", "before", "after", "effective_date", "note", "is_draft"]},
        ),
        ("Source", {"fields": [("source_name", "source_url")]}),
        ("More", {"fields": ["field", "patch_note", "revoked_date"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("game", "card").defer("game__profile")

    def list_views(self) -> dict[str, View]:
        return super().list_views() | {"revoke": retiring.revoke_view}

    def write(self, request: HttpRequest, item: Erratum, form: Any) -> None:
        save_erratum(item, by=request.user, reason=form.cleaned_data["why"])

    def preview(self, request: HttpRequest, form: Any) -> dict[str, Any]:
        erratum, text, problems = form.instance, "", []
        if erratum.game_id is None or bool(erratum.lineage_id) == bool(erratum.card_id):
            return {}
        try:
            text = text_before(erratum)
            if erratum.before and {"lineage", "card", "field", "before", "after"} & set(form.changed_data):
                check_erratum(erratum)
        except InvalidItem as error:
            problems = [
                said.partition(", which reads")[0] for field in error.fields.values() for said in field
            ]
        trial = Erratum(before=erratum.before, after=erratum.after, prior_matches=erratum.prior_matches)
        corrected = text if problems or not trial.before else correct(text, [trial], today()).text
        pieces = word_diff(*map(Quoter(erratum.game).spelt, (text, corrected)))
        return {"pieces": pieces, "problems": problems, "changed": corrected != text}

    def links(self, request: HttpRequest, item: Erratum) -> list[Link]:
        links = [
            Link("Open the rule", name.url, "article") for name in rule_names([item.lineage_id]).values()
        ]
        if item.card:
            links.append(Link(f"Open the {item.game.piece_name}", admin_url(item.card), "playing_cards"))
        if item.is_public and not item.revoked_date and acts_as(request, Role.EDITOR, item.game):
            links.append(
                Link("Revoke", admin_url(Erratum, "revoke", id=item.pk, next=admin_url(item)), "undo")
            )
        return links

    def panels(self, request: HttpRequest, item: Erratum) -> list[Panel]:
        stored = self.get_queryset(request).get(pk=item.pk)  # `item` may hold what a refused form said.
        standing = standing_of(stored, RulesInForce(item.game, today()))
        named = f" It names “{stored.cited_as}”." if standing == "Not found" else ""
        return [Panel(standing, text=f"{erratum_state(stored)}. {STANDINGS[standing][1]}{named}")]

    @admin.action(description="Publish", permissions=["editor"])
    def publish(self, request: HttpRequest, errata: QuerySet[Erratum]) -> None:
        publish = partial(publish_erratum, by=request.user)
        run_each(request, errata.filter(is_draft=True), publish, "Published", "erratum", "errata")

    @admin.action(description="Revoke…", permissions=["editor"])
    def revoke(self, request: HttpRequest, errata: QuerySet[Erratum]) -> HttpResponse:
        ids = list(errata.values_list("pk", flat=True))
        return HttpResponseRedirect(admin_url(Erratum, "revoke", id=ids, next=request.get_full_path()))

    @admin.action(description="Download as a spreadsheet")
    def export(self, request: HttpRequest, errata: QuerySet[Erratum]) -> HttpResponse | None:
        return download(request, errata, errata_csv)

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        names = rule_names(row.lineage_id for row in rows)
        for game in {row.game for row in rows}:
            own, rules = [row for row in rows if row.game == game], RulesInForce(game, today())
            rules.load_card_errata(row.card for row in own if row.card)
            for row in own:
                row.standing = standing_of(row, rules)
                row.target = (
                    names[row.lineage_id].ref if row.lineage_id in names else row.card or row.cited_as
                )

    @admin.display(description="Rule or card")
    def target(self, erratum: Any) -> str:
        return str(erratum.target)

    def correction(self, erratum: Erratum) -> str:
        return format_html("<span>{}</span>", render_diff(word_diff(erratum.before, erratum.after)))

    @admin.display(description="Status")
    def standing(self, erratum: Any) -> str:
        return badge(erratum.standing, STANDINGS[erratum.standing][0])

    @admin.display(description="Today", ordering="effective_date")
    def state(self, erratum: Erratum) -> str:
        return erratum_state(erratum).html
