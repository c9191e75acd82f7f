"""Imports: their list, and one page that follows an import from the queue to its report."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.http import require_POST

from corpus.access import may_add_games
from corpus.admin.forms import AskingForm
from corpus.admin.pages import (
    Link,
    Tone,
    admin_url,
    ask,
    badge,
    fragment,
    ids_in,
    page,
    run_each,
    show_refusal,
)
from corpus.admin.roles import acts_as, games_of
from corpus.admin.scoped import ScopedAdmin, View
from corpus.errors import Conflict, RulesiteError
from corpus.models import Card, Edition, Game, Import, Legality, Role, Term
from importing.actions import (
    discard_import,
    drafts_of,
    import_again,
    is_trial,
    publish_draft,
    repeat_import,
    report_of,
    saved_nothing,
)
from importing.options import Options, Upload
from importing.queueing import queue_import
from importing.sorting import is_table
from rulesite.admin.studio.columns import TableForm
from rulesite.admin.studio.frame import overview_of
from rulesite.admin.studio.plans import shown_plan
from rulesite.admin.studio.repeating import DocumentForm, RepeatForm, options_of, remedied, remedies_of
from rulesite.admin.studio.reports import shown_report
from rulesite.admin.studio.undoing import undo_view
from rulesite.admin.studio.uploading import upload_view
from rulings.models import Erratum, PreparedQuestion, Ruling

_STANDINGS: dict[str, tuple[str, Tone]] = {
    Import.Status.QUEUED: ("Waiting", "info"),
    Import.Status.RUNNING: ("Running", "info"),
    Import.Status.DONE: ("Imported", "good"),
    Import.Status.FAILED: ("Not imported", "bad"),
    Import.Status.UNDONE: ("Undone", "plain"),
}
_LISTS = {
    "rulings": Ruling,
    "errata": Erratum,
    "terms": Term,
    "legality entries": Legality,
    "questions": PreparedQuestion,
}
_ABOUT_A_BOOK = ("unrelated_book", "label_taken", "long_label", "content_missing")
_DRAFTS_SHOWN = 20


@admin.register(Import)
class ImportAdmin(ScopedAdmin):
    introduction = "Every file that has come in, with its report. An import can be undone from its page."
    list_display = ["name", "standing", "outcome", "started", "game"]
    list_filter = ["status"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """One that has yet to make its game is its starter's alone."""
        theirs = Q(game__in=Game.objects.managed_by(request.user)) | Q(game=None, created_by=request.user.pk)
        return Import.objects.filter(theirs).select_related("game", "created_by").defer("journal", "changes")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_add_permission(request) or acts_as(request, Role.CONTRIBUTOR)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(games_of(request)) or may_add_games(request.user)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return upload_view(request)

    def list_views(self) -> dict[str, View]:
        return {"batch": self.batch_view}

    def row_views(self) -> dict[str, View]:
        return {
            "undo": undo_view,
            "remedy": require_POST(self.remedy_view),
            "discard": self.discard_view,
            "publish": require_POST(self.publish_view),
            "alone": require_POST(self.alone_view),
        }

    def batch_view(self, request: HttpRequest) -> HttpResponse:
        """The imports of one upload."""
        records = list(
            self.get_queryset(request).filter(pk__in=ids_in(request.GET.getlist("id"))).order_by("pk")
        )
        if not records:
            raise Http404
        return self._progress(request, records, "Importing")

    def _progress(self, request: HttpRequest, records: Sequence[Import], title: str) -> HttpResponse:
        rows = [(record, self.standing(record), self.outcome(record)) for record in records]
        context = {"rows": rows, "is_busy": any(map(_is_busy, records))}
        if request.headers.get("HX-Request"):
            return fragment(request, "studio/parts/progress", **context)
        return page(request, "studio/progress", title, **context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        record = self.row_or_404(request, object_id)
        if request.method == "POST" and not saved_nothing(record):
            messages.warning(request, "This import has already been started again.")
            return HttpResponseRedirect(admin_url(record))
        if _is_busy(record):
            return self._progress(request, [record], f"Importing {record}")
        if request.headers.get("HX-Request"):
            return HttpResponse(headers={"HX-Refresh": "true"})
        form = _repeat_form(request, record)
        if form and form.is_valid():
            try:
                repeat_import(record, form.chosen(), by=request.user)
            except RulesiteError as error:
                show_refusal(form, error)
            else:
                return HttpResponseRedirect(admin_url(record))
        return page(
            request,
            "studio/import",
            record.name,
            opts=self.opts,
            original=record,
            standing=self.standing(record),
            form=form,
            **_report_context(request, record),
        )

    def alone_view(self, request: HttpRequest, record: Import) -> HttpResponse:
        """Try out one of its files by itself, so that it can have columns of its own."""
        upload = record.uploads.filter(pk__in=ids_in([request.POST.get("upload")])).first()
        if upload is None:
            raise Http404
        options = options_of(record).but(for_review=True, mapping={}, kind=None)
        try:
            record = queue_import(
                options, by=request.user, files=[Upload(upload.name, bytes(upload.source.data))]
            )
        except RulesiteError as error:
            messages.error(request, str(error))
        return HttpResponseRedirect(admin_url(record))

    def publish_view(self, request: HttpRequest, record: Import) -> HttpResponse:
        run_each(
            request,
            drafts_of(record),
            lambda item: publish_draft(item, by=request.user),
            "Published",
            "draft",
        )
        return HttpResponseRedirect(admin_url(record))

    def remedy_view(self, request: HttpRequest, record: Import) -> HttpResponse:
        try:
            if (options := remedied(request, record)) is None:
                raise Conflict("This import has already been started again.")
            if saved_nothing(record):
                repeat_import(record, options, by=request.user)
            else:
                record = import_again(record, options, by=request.user)
        except RulesiteError as error:
            messages.error(request, str(error))
        return HttpResponseRedirect(admin_url(record))

    def discard_view(self, request: HttpRequest, record: Import) -> HttpResponse:
        def discard() -> HttpResponse:
            discard_import(record, by=request.user)
            messages.success(request, f"Discarded {record}.")
            return HttpResponseRedirect(admin_url(Import))

        return ask(
            request,
            "Discard this import?",
            AskingForm(request),
            discard,
            back=admin_url(record),
            button="Discard",
            subjects=[record],
            explanation="Its files are forgotten. Nothing in the game changes.",
            danger=True,
        )

    @admin.display(description="Status", ordering="status")
    def standing(self, record: Import) -> str:
        return badge("Ready to import", "warning") if is_trial(record) else badge(*_STANDINGS[record.status])

    def outcome(self, record: Import) -> str:
        if record.status == Import.Status.FAILED:
            return record.error
        report = report_of(record)
        parts = [
            f"Edition {one.edition}: {one.outcome}, {one.sections:,} sections" for one in report.editions
        ]
        return ". ".join(
            parts + [f"{plural.capitalize()}: {tally}" for plural, tally in report.counts.items()]
        )

    @admin.display(ordering="created_at")
    def started(self, record: Import) -> str:
        program = "watching its address" if record.noticed_by_id else "the command line"
        who = program if record.by_operator else record.created_by or "a former member"
        return f"{date_format(timezone.localdate(record.created_at))}, by {who}"


def _is_busy(record: Import) -> bool:
    return record.status in (Import.Status.QUEUED, Import.Status.RUNNING)


def _repeat_form(request: HttpRequest, record: Import) -> RepeatForm | None:
    names = list(record.uploads.values_list("name", flat=True)) or [urlsplit(record.url).path] * bool(
        record.url
    )
    if not names or not saved_nothing(record):
        return None
    options = Options.model_validate(record.options)
    is_book = record.report.get("editions") or record.refusal.get("code") in _ABOUT_A_BOOK
    is_list = not is_book and (record.report.get("counts") or any(is_table(name, options) for name in names))
    return (TableForm if is_list else DocumentForm)(request, record)


def _report_context(request: HttpRequest, record: Import) -> dict[str, Any]:
    report = report_of(record)
    is_saved = not saved_nothing(record)
    is_editor = record.game is not None and acts_as(request, Role.EDITOR, record.game)
    drafts = drafts_of(record) if is_saved else []
    edition: Edition | None = record.edition if is_saved else None
    may_repeat = record.status != Import.Status.UNDONE and record.uploads.exists()
    lists = _LISTS | ({record.game.piece_name_plural: Card} if record.game else {})
    return {
        "is_trial": is_trial(record),
        "is_saved": is_saved,
        "report": report,
        "plan": shown_plan(request, record.changes),
        "remedies": remedies_of(request, record) if may_repeat else [],
        "cause": record.error,
        "may_undo": is_saved and is_editor and bool(record.journal),
        "is_editor": is_editor,
        "tallies": [
            (plural, tally, admin_url(lists[plural], game=record.game_id) if plural in lists else "")
            for plural, tally in report.counts.items()
        ],
        "warnings": report.warnings,
        "reports": list(map(shown_report, report.editions)),
        "draft_count": len(drafts),
        "drafts": [Link(str(item), admin_url(item)) for item in drafts[:_DRAFTS_SHOWN]],
        "edition": edition,
        **(overview_of(request, edition) if edition else {}),
    }
