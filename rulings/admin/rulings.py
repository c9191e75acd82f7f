"""Rulings: the list, the form and what can be done with one."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet, prefetch_related_objects
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import format_html

from corpus.actions.items import begin_edit
from corpus.admin.history import Version, describe_fields, versions_of
from corpus.admin.items import ItemAdmin
from corpus.admin.merging import was_edited
from corpus.admin.pages import Link, Panel, Tone, admin_url, badge, ids_in, run_each, shorten
from corpus.admin.roles import acts_as, games_of, named_game
from corpus.admin.rules import rule_names
from corpus.admin.scoped import View
from corpus.admin.searching import matching
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Card, Game, Role
from rulings.actions.reviewing import drop_unresolved, require_as_shown, rules_for_review
from rulings.actions.rulings import (
    confirm_ruling,
    publish_ruling,
    save_ruling,
    supersede_ruling,
    withdraw_ruling,
)
from rulings.actions.submissions import accept_submission, ruling_from
from rulings.admin import retiring
from rulings.admin.doubts import chosen_edition, doubted
from rulings.admin.exporting import download
from rulings.admin.filters import CardFilter, CitationFilter, RuleFilter
from rulings.admin.ruling_form import RulingForm, unresolved
from rulings.admin.states import ruling_link, ruling_state
from rulings.admin.suggestions import suggestions_view
from rulings.models import Citation, Ruling, Submission
from rulings.review import WITH_CITATIONS, Checker
from rulings.spreadsheets import rulings_csv

Status = Ruling.Status
_TONES: dict[str, Tone] = {"in_review": "info", "withdrawn": "bad"}
_COPIED = ["question", "answer", "topic", "kind", "authority"]

# With `request` and `ruling`, for a page of a higher layer that linked to the form.
added_in_form = Signal()


@admin.register(Ruling)
class RulingAdmin(ItemAdmin):
    form = RulingForm
    add_role = Role.CONTRIBUTOR
    list_display = ["ruling", "cites", "standing", "given_by", "state", "game"]
    list_filter = ["status", "authority", "kind", CitationFilter, RuleFilter, CardFilter]
    ordering = ["-pk"]
    search_fields = ["question", "answer", "topic", "number", "source_name"]
    actions = ["publish", "withdraw", "supersede", "export", "delete_selected"]
    change_form_template = "admin/rulesite/ruling_form.html"
    preview_template = "ruling_preview"
    deletion_note = (
        "Links to a deleted ruling stop working. To take it back but keep the record, withdraw it."
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return (
            super()
            .get_queryset(request)
            .select_related("game", "created_by", "superseded_by")
            .defer("game__profile")
        )

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """Also by the card or rule number that it cites."""
        found, _ = super().get_search_results(request, queryset, search_term)
        if not search_term.strip():
            return found, False
        cited = matching(
            Citation.objects.filter(ruling__in=queryset), ["cited_as", "card__name"], search_term
        )
        return found | queryset.filter(pk__in=cited.values("ruling")), False

    def list_views(self) -> dict[str, View]:
        return super().list_views() | {
            "withdraw": retiring.withdraw_view,
            "supersede": retiring.supersede_view,
            "suggestions": suggestions_view,
        }

    def list_links(self, request: HttpRequest) -> list[Link]:
        game = named_game(request, request.GET.get("game"))
        url = admin_url(Ruling, "suggestions", game=game and game.pk)
        return [Link("Suggested rules", url, "add_link")] if acts_as(request, Role.EDITOR, game) else []

    def choices(self, request: HttpRequest, game: Game, typed: str) -> dict[int, str]:
        standing = game.rulings.exclude(status__in=[Status.SUPERSEDED, Status.WITHDRAWN]).order_by("-pk")
        return self.labels(self.get_search_results(request, standing, typed)[0][:30])

    # The form

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        cites = ["rules", "cards", *["drop"] * bool(obj and unresolved(obj))]
        fieldsets = [
            (None, {"fields": ["game", "question", "answer", *cites, ("status", "authority")]}),
            ("Source", {"fields": [("source_name", "source_url"), "date"]}),
            ("More", {"fields": ["topic", ("number", "kind")], "classes": ["collapse"]}),
        ]
        return self.adapted(request, obj, fieldsets)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """It starts as a copy of the ruling that it supersedes, or of the suggestion that it takes up."""
        initial: dict[str, Any] = dict(super().get_changeform_initial_data(request))
        if "supersedes" in request.GET:
            old = retiring.chosen(request, Ruling, "supersedes")[0]
            initial |= {name: getattr(old, name) for name in _COPIED} | old.cited_ids()
        if suggestion := _suggestion(request):
            draft = ruling_from(suggestion)
            initial |= {
                name: getattr(draft, name) for name in ("question", "answer", "source_name", "source_url")
            }
            initial |= {"rules": ids_in([suggestion.lineage_id]), "cards": ids_in([suggestion.card_id])}
        return initial

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        # The original may hold what a refused form said.
        ruling = context["original"] and self.get_queryset(request).get(pk=context["original"].pk)
        editor = context["adminform"].form.by_editor
        if ruling and ruling.status != Status.WITHDRAWN and (ruling.ends_on or date.max) > today():
            context["edition"] = edition = chosen_edition(request, [ruling.game])
            context["preview_url"] = admin_url(
                Ruling, "preview", item=ruling.pk, edition=edition and edition.pk
            )
            if doubts := Checker(rules_for_review(ruling.game, edition, ruling)).doubts(ruling):
                context |= {"doubted": doubted(ruling, doubts), "may_confirm": editor}
        if not ruling and "supersedes" in request.GET:
            context["superseded"] = retiring.chosen(request, Ruling, "supersedes")
            context["preview_url"] = admin_url(Ruling, "preview", edition=request.GET.get("edition"))
        elif editor and context["adminform"].form["status"].initial in (Status.DRAFT, Status.IN_REVIEW):
            context["submit"] = {"name": "_publish", "label": "Save and publish"}
        return super().render_change_form(request, context, *args, **kwargs)

    def write(self, request: HttpRequest, item: Ruling, form: Any) -> None:
        data, by, adding = form.cleaned_data, request.user, item.pk is None
        checked_against = edition = None
        if request.POST.get("checked") and (stored := begin_edit(item, by=by)):
            edition = chosen_edition(request, [item.game])
            checked_against = require_as_shown(stored, request.POST.get("shown", ""), edition)
        if data["drop"]:
            drop_unresolved(item, data["drop"], by=by)
        rules, cards = (
            data[name] if (data[name] if adding else was_edited(form, name)) else None
            for name in ("rules", "cards")
        )
        # New words that are written for another edition are not thereby right today.
        vouched = edition is None or "right_today" in request.POST
        # A replacement is written for the edition under review, which may still be a draft.
        ahead = chosen_edition(request, games_of(request)) if adding else None
        under = ahead if ahead and ahead.owning_game == item.game else None
        save_ruling(item, by=by, rules=rules, cards=cards, under=under, vouched=vouched, reason=data["why"])
        if data["status"] == Status.PUBLISHED:
            _warn_if_superseded(request, item)
        if checked_against:
            confirm_ruling(item, by=by, rules=checked_against)
        if adding:
            added_in_form.send(Ruling, request=request, ruling=item)
        if adding and (suggestion := _suggestion(request)):
            accept_submission(suggestion, by=by, ruling=item)
        if adding and "supersedes" in request.GET:
            for old in retiring.chosen(request, Ruling, "supersedes"):
                supersede_ruling(old, item, by=by)

    def preview(self, request: HttpRequest, form: Any) -> dict[str, Any]:
        ruling, data = form.instance, form.cleaned_data
        if ruling.game_id is None:
            return {}
        checker = Checker(rules_for_review(ruling.game, chosen_edition(request, [ruling.game]), ruling))
        names = rule_names(rule.pk for rule in data.get("rules", ()))
        cited = [
            (name.ref, shorten(checker.wording(Citation(lineage_id=pk)), 400) or name.where)
            for pk, name in names.items()
        ]
        cited += [(card.name, checker.wording(Citation(card=card))) for card in data.get("cards", ())]
        return {"ruling": ruling, "answer": data.get("answer", ""), "cited": cited}

    def links(self, request: HttpRequest, item: Ruling) -> list[Link]:
        if not acts_as(request, Role.EDITOR, item.game) or not item.is_public:
            return []
        where = {"id": item.pk, "next": admin_url(item)}
        withdraw = Link("Withdraw", admin_url(Ruling, "withdraw", **where), "block")
        supersede = Link("Supersede", admin_url(Ruling, "supersede", **where), "swap_horiz")
        return [withdraw] if item.ends_on else [supersede, withdraw]

    def panels(self, request: HttpRequest, item: Ruling) -> list[Panel]:
        stored = self.get_queryset(request).get(pk=item.pk)  # `item` may hold what a refused form said.
        author = f" Written by {stored.created_by}." if stored.created_by else ""
        panels = [Panel("Today", text=f"{ruling_state(stored)}.{author}")]
        if item.status in (Status.SUPERSEDED, Status.WITHDRAWN):
            successor = [ruling_link(new) for new in [stored.superseded_by] if new]
            panels.append(Panel(item.get_status_display(), successor, item.status_note))
        if replaced := [ruling_link(old) for old in item.replaces.all()]:
            panels.append(Panel("It replaces", replaced))
        return panels

    def versions(self, item: Ruling) -> list[Version]:
        def describe(stored: list[Any]) -> list[dict[str, str]]:
            cited = [past.cited or item.cited_ids() for past in stored]
            rules = rule_names(pk for ids in cited for pk in ids["rules"])
            cards = Card.objects.only("name").in_bulk({pk for ids in cited for pk in ids["cards"]})
            return [
                values
                | {"Rules": "\n".join(str(rules.get(pk, "(deleted)")) for pk in ids["rules"])}
                | {"Cards": "\n".join(str(cards.get(pk, "(deleted)")) for pk in ids["cards"])}
                for values, ids in zip(describe_fields(stored), cited, strict=True)
            ]

        return versions_of(item, describe)

    # The list

    @admin.action(description="Publish", permissions=["editor"])
    def publish(self, request: HttpRequest, rulings: QuerySet[Ruling]) -> None:
        def publish(ruling: Ruling) -> None:
            if ruling.status == Status.SUPERSEDED:
                raise Conflict(
                    f"“{ruling}” has been superseded. To bring it back, open it and change its status."
                )
            _warn_if_superseded(request, publish_ruling(ruling, by=request.user))

        run_each(request, rulings.exclude(status=Status.PUBLISHED), publish, "Published", "ruling")

    @admin.action(description="Withdraw", permissions=["editor"])
    def withdraw(self, request: HttpRequest, rulings: QuerySet[Ruling]) -> None:
        standing = rulings.exclude(status=Status.WITHDRAWN)
        run_each(request, standing, lambda one: withdraw_ruling(one, by=request.user), "Withdrew", "ruling")

    @admin.action(description="Supersede…", permissions=["editor"])
    def supersede(self, request: HttpRequest, rulings: QuerySet[Ruling]) -> HttpResponse:
        ids = list(rulings.values_list("pk", flat=True))
        return HttpResponseRedirect(admin_url(Ruling, "supersede", id=ids, next=request.get_full_path()))

    @admin.action(description="Download as a spreadsheet")
    def export(self, request: HttpRequest, rulings: QuerySet[Ruling]) -> HttpResponse | None:
        return download(request, rulings, rulings_csv)

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        prefetch_related_objects(rows, WITH_CITATIONS)
        names = rule_names(cited.lineage_id for row in rows for cited in row.citations.all())
        in_force = Ruling.objects.filter(pk__in=[row.pk for row in rows]).on(today())
        standing = set(in_force.values_list("pk", flat=True))
        for game in {row.game for row in rows}:
            own = [row for row in rows if row.game == game]
            checker = Checker(rules_for_review(game))
            checker.rules.load_card_errata(one.card for row in own for one in row.citations.all() if one.card)
            for row in own:
                row.needs_review = row.pk in standing and not all(map(checker.holds, row.citations.all()))
                row.cited_names = [
                    names[one.lineage_id].ref if one.lineage_id in names else str(one.card or f"{one}?")
                    for one in row.citations.all()
                    if one.kind != Citation.Kind.MENTION
                ]

    def ruling(self, ruling: Ruling) -> str:
        return str(ruling)

    def cites(self, ruling: Any) -> str:
        return shorten(", ".join(ruling.cited_names), 50)

    @admin.display(description="Status", ordering="status")
    def standing(self, ruling: Any) -> str:
        if ruling.needs_review:
            return badge("Needs review", "warning")
        status = badge(ruling.get_status_display(), _TONES.get(ruling.status, "plain"))
        if ruling.open_to_contributors and ruling.created_by:
            return format_html(
                '<span>{} <span class="rs-note">by {}</span></span>', status, ruling.created_by
            )
        return status

    @admin.display(description="Today", ordering="date")
    def state(self, ruling: Ruling) -> str:
        return ruling_state(ruling).html

    @admin.display(description="Authority", ordering="authority")
    def given_by(self, ruling: Ruling) -> str:
        return badge(ruling.get_authority_display(), "info" if ruling.authority == "official" else "plain")


def _warn_if_superseded(request: HttpRequest, published: Ruling) -> None:
    if published.status == Status.SUPERSEDED:
        messages.warning(
            request,
            f"“{published}” is superseded, as it was before. To keep it beside its replacement, "
            "open it and change its status.",
        )


def _suggestion(request: HttpRequest) -> Submission | None:
    """The fan's suggestion that the address names. It goes on waiting until the ruling is saved."""
    return retiring.chosen(request, Submission, "submission")[0] if "submission" in request.GET else None
