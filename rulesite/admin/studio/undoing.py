"""The page that shows what undoing an import will do, and does it."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.admin.pages import admin_url, counted, page
from corpus.errors import RulesiteError
from corpus.models import Import
from importing.report import Change, plan_id
from importing.undo import plan_undo, undo_import
from rulesite.admin.studio.plans import shown_plan


def undo_view(request: HttpRequest, record: Import) -> HttpResponse:
    discard = bool(request.POST.get("discard_changes") or request.GET.get("discard_changes"))
    changes: list[Change] = []
    refusal = ""
    if request.method == "POST":
        try:
            keep, shown = bool(request.POST.get("keep_changes")), request.POST.get("plan", "")
            done = undo_import(
                record, by=request.user, discard_changes=discard, keep_changes=keep, shown=shown
            )
        except RulesiteError as error:
            messages.error(request, str(error))
        else:
            outcomes = Counter(change.outcome for change in done)
            left = outcomes["conflict"] + outcomes["kept"]
            rest = f" {counted(left, 'thing')} stayed, as later work." if left else ""
            messages.success(
                request, f"Undid the import of {record}: {counted(len(done) - left, 'change')}.{rest}"
            )
            return HttpResponseRedirect(admin_url(record))
    try:
        changes = plan_undo(record, by=request.user, discard_changes=discard)
    except RulesiteError as error:
        refusal = str(error)
    return page(
        request,
        "studio/undo",
        f"Undo the import of {record}?",
        original=record,
        opts=Import._meta,
        refusal=refusal,
        discard=discard,
        conflicts=sum(change.outcome == "conflict" for change in changes),
        has_later_work=any(change.outcome in ("conflict", "kept") for change in changes),
        plan=shown_plan(request, [change.model_dump() for change in changes]),
        plan_id=plan_id(changes),
    )
