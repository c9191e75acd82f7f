"""Stepping through an edition's doubtful sections, each beside its printed page."""

from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from assistant.lookups.excerpts import as_printed
from assistant.lookups.sources import count_pages, source_data
from corpus.actions.items import EditConflict, save_item
from corpus.actions.sections import mark_proofread
from corpus.admin.figures import picture_url
from corpus.admin.forms import dress
from corpus.admin.pages import Link, admin_url, ids_in, show_refusal
from corpus.admin.text_fields import ParagraphsField
from corpus.errors import RulesiteError
from corpus.models import Edition, Section
from corpus.printed import Box
from corpus.symbols import ICON
from corpus.tree import Rule, tree_of
from rulesite.admin.studio.frame import edition_page, may_change

PAGE_WIDTH = 1800  # pixels
PAGE_KEPT = 24 * 3600  # seconds in the browser; its address names the file, so a corrected one has another
MAX_PAGES = 6
MAX_ZOOM = 3


class WordingForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)
    title = forms.CharField(required=False)
    text = forms.CharField(required=False, widget=forms.Textarea)
    examples = ParagraphsField(help_text="Leave an empty line between one example and the next.")

    def fill(self, section: Section) -> bool:
        """Whether the editor changed anything."""
        typed = self.cleaned_data
        wording = typed["title"], typed["text"].replace("\r\n", "\n"), typed["examples"]
        changed = wording != (section.title, section.text, section.examples)
        section.title, section.text, section.examples = wording
        section.version = typed["version"]
        return changed


@dataclass(frozen=True)
class Sheet:
    page: int
    url: str
    boxes: list[Box]

    @property
    def width(self) -> str:
        """As CSS: enlarged until the section's widest part fills the view."""
        widest = max((box["right"] - box["left"] for box in self.boxes), default=1)
        return f"{1 / min(max(widest + 0.12, 1 / MAX_ZOOM), 1):.0%}"

    @property
    def frames(self) -> list[str]:
        """As CSS."""
        return [
            f"inset: {box['top']:.2%} {1 - box['right']:.2%} {1 - box['bottom']:.2%} {box['left']:.2%}"
            for box in self.boxes
        ]


def proofread_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    if not may_change(request, edition):
        raise PermissionDenied
    tree = tree_of(edition)
    waiting = [rule for rule in tree.rules if rule.is_doubtful and not rule.deprecated]
    asked = next(filter(None, map(tree.by_id.get, ids_in([request.GET.get("section")]))), None)
    if asked is None:
        if request.method == "POST":
            messages.warning(request, "That section is no longer in this edition. It was merged or deleted.")
        if waiting:
            return HttpResponseRedirect(_url(edition, waiting[0]))
        return edition_page(request, edition, "proofread", "proofread")
    rule, section = asked, edition.sections.get(pk=asked.id)
    earlier = [other for other in waiting if other.order < rule.order]
    later = [other for other in waiting if other.order > rule.order]
    following = next(iter(later + earlier), None)

    stands = {name: getattr(section, name) for name in WordingForm.base_fields}
    form = WordingForm(request.POST if request.method == "POST" else None, initial=stands)
    form.fields["examples"].stored = section.examples  # type: ignore[attr-defined]
    theirs = None
    if form.is_valid():
        try:
            changed = form.fill(section)
            if "right" in request.POST:
                mark_proofread(section, by=request.user)
                return HttpResponseRedirect(_url(edition, following))
            if changed:
                save_item(section, by=request.user, reason="Corrected in proofreading")
            messages.success(request, f"Saved {rule.ref}.")
            return HttpResponseRedirect(_url(edition, rule))
        except RulesiteError as error:
            show_refusal(form, error)
            # The page now shows their wording too, so sending the form again is an informed choice.
            theirs = rule if isinstance(error, EditConflict) else None
            form.data = request.POST.dict() | {"version": stands["version"]}
    dress(form, request)
    game, codes = edition.owning_game, ICON.findall(f"{rule.title} {rule.printed}")
    return edition_page(
        request,
        edition,
        "proofread",
        "proofread",
        rule=rule,
        form=form,
        theirs=theirs,
        waiting=len(waiting),
        position=len(earlier) + 1,
        previous_url=_url(edition, earlier[-1]) if earlier else "",
        next_url=_url(edition, following) if following else "",
        sheets=_sheets(edition, rule),
        figures=[(picture_url(game, figure["picture"]), figure["caption"]) for figure in rule.figures],
        icons=[(picture_url(game, one.picture), one) for one in game.symbols.filter(code__in=codes[:200])],
        tools=_tools(edition, section, is_first=rule is tree.rules[0], back=_url(edition, rule)),
    )


def page_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    """Editors see whole pages whatever the owner shows to readers."""
    from importing.documents.readers.pdf import render_page  # PDFium is slow to load.

    [number, *_] = [*ids_in([request.GET.get("page")]), 0]
    if not 1 <= number <= count_pages(edition):
        raise Http404
    try:
        picture = render_page(source_data(edition), number, PAGE_WIDTH, lossy=True)
    except RulesiteError as error:
        raise Http404(str(error)) from None
    return HttpResponse(picture, "image/webp", headers={"Cache-Control": f"private, max-age={PAGE_KEPT}"})


def _url(edition: Edition, rule: Rule | None) -> str:
    return admin_url(edition, "proofread", section=rule and rule.id)


def _sheets(edition: Edition, rule: Rule) -> list[Sheet]:
    edition, originals = as_printed(edition, [rule])
    if not originals:
        return []
    [rule], file = originals, (edition.source_id or "")[:12]
    pages = sorted({box["page"] for box in rule.boxes} or {rule.page or 0})
    return [
        Sheet(
            number,
            admin_url(edition, "page", page=number, file=file),
            [b for b in rule.boxes if b["page"] == number],
        )
        for number in pages[:MAX_PAGES]
        if 1 <= number <= count_pages(edition)
    ]


def _tools(edition: Edition, section: Section, *, is_first: bool, back: str) -> list[Link]:
    """Each link's note is its key."""

    def mend(action: str) -> str:
        return admin_url(edition, "mend", section=section.pk, do=action, next=back)

    tools = [
        Link("Split", mend("split") if section.text or section.examples else "", note="s"),
        Link("Merge", "" if is_first else mend("merge"), note="m"),
        Link("Move", mend("move"), note="v"),
        Link("Renumber", mend("rename"), note="r"),
        Link("Figures", admin_url(section, "figures", next=back), note="f"),
        Link("Add a rule after it", admin_url(Section, "add", after=section.pk, next=back), note="a"),
        Link("Delete", admin_url(section, "delete", next=back)),
    ]
    return [tool for tool in tools if tool.url]
