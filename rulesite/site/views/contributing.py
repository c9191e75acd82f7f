"""Suggesting a ruling and reporting a mistake."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.lookups.rules import follow_rule, link_to, preview
from assistant.lookups.rulings import get_ruling
from corpus.admin import pages
from corpus.card_names import find_card
from corpus.errors import InvalidInput, Throttled
from corpus.receipts import once
from corpus.throttling import visitor
from corpus.waiting import Busy, waiting_at_most
from rulesite.site.chapters import Branch
from rulesite.site.game_pages import compressed_page
from rulesite.site.paging import number_in
from rulesite.site.visits import Visit
from rulings.actions.submissions import submit
from rulings.models import Submission


class SubmissionForm(forms.ModelForm):
    website = forms.CharField(required=False)  # hidden from people, so only a spammer's script fills it in

    class Meta:
        model = Submission
        fields = ["question", "text", "source_url", "credit"]
        widgets = {"question": forms.Textarea({"rows": 2}), "text": forms.Textarea({"rows": 6})}
        labels = {
            "question": gettext_lazy("The question"),
            "source_url": gettext_lazy("A link to your source"),
            "credit": gettext_lazy("Your name, if you want credit"),
        }


@compressed_page
def contribute(visit: Visit) -> HttpResponse:
    is_report = visit.param("kind") == Submission.Kind.MISTAKE
    submission = Submission(
        game=visit.game, kind=Submission.Kind.MISTAKE if is_report else Submission.Kind.RULING
    )
    subject = _aim(visit, submission)
    posted = visit.request.POST if visit.request.method == "POST" else None
    form = SubmissionForm(posted, instance=submission, initial={"question": visit.param("q")[:1000]})
    form.fields["text"].label = _("What is wrong?") if is_report else _("The ruling that you suggest")
    status, wait = 200 if posted is None else 400, 0

    def send() -> HttpResponse:
        submit(submission, reader=visit.request.user, visitor=visitor(visit.request))
        return _thank(visit)

    if form.is_valid():
        try:
            with waiting_at_most(pages.PATIENCE):
                return _thank(visit) if form.cleaned_data["website"] else once(visit.request, send)
        except (InvalidInput, Throttled, Busy) as error:  # The form comes back with all that was typed.
            form.add_error(None, str(error))
            status, wait = error.status, error.retry_after if isinstance(error, Throttled) else 0
    title = _("Report a mistake") if is_report else _("Suggest a ruling")
    response = visit.render(
        "sent" if visit.param("sent") else "contribute",
        status=status,
        title=_("Thank you") if visit.param("sent") else title,
        noindex=True,
        form=form,
        fields=[
            form[name] for name in form.Meta.fields if not (is_report and name in ("question", "credit"))
        ],
        is_report=is_report,
        subject=subject,
    )
    if wait:
        response["Retry-After"] = wait
    return response


def _thank(visit: Visit) -> HttpResponse:
    about = {name: visit.param(name) for name in ("rule", "edition", "card", "ruling")}
    return redirect(visit.url("contribute", sent=1, **about))


def _aim(visit: Visit, submission: Submission) -> Branch | None:
    """Point the submission at the rule, card or ruling that the address names, and say which that is."""
    if uid := visit.param("rule"):
        rule, rules = follow_rule(visit.scope, uid, visit.param("edition"))
        submission.lineage_id = rule.lineage_id
        submission.edition = edition = rules.edition_of(rule)
        link = link_to(visit.scope, rule, rules)
        title = link.title if edition in visit.scope.rules.editions else f"{link.title} ({edition})"
        return Branch(rule.ref if rule.label else "", title, link.url)
    if code := visit.param("card"):
        submission.card = card = find_card(visit.game, code, visit.scope.rules.known_day)
        return Branch("", card.name, visit.scope.links.card(card.code))
    if visit.param("ruling"):
        ruling = get_ruling(visit.scope, number_in(visit, "ruling"))
        submission.ruling_id = ruling.id
        return Branch(ruling.number, preview(ruling.question or ruling.answer), ruling.url)
    return None
