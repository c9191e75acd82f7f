"""One section's page for merging, splitting, moving and renumbering it."""

import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.actions.items import InvalidItem
from corpus.actors import Actor
from corpus.admin.forms import dress
from corpus.admin.pages import admin_url, ids_in, return_url, show_refusal
from corpus.errors import Conflict, RulesiteError
from corpus.models import Edition, Section
from corpus.rows import MAX_REF
from corpus.tree import Rule, Tree, tree_of
from rulesite.admin.studio.changes import base_of
from rulesite.admin.studio.forms import Radios
from rulesite.admin.studio.frame import edition_page, may_change
from rulesite.admin.studio.matches import rule_named
from rulings.actions.identities import lives_elsewhere
from rulings.actions.mending import merge_sections, move_section, rename_section, split_section

_BREAK = re.compile(r"\n\s*|(?<=[a-z)”\"][.!?:]) +")


@dataclass(frozen=True)
class Subject:
    """The section, at the version that the editor saw."""

    section: Section
    rule: Rule
    tree: Tree

    @property
    def previous(self) -> Rule | None:
        at = self.tree.rules.index(self.rule)
        return self.tree.rules[at - 1] if at else None


class MendForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def apply(self, subject: Subject, by: Actor) -> tuple[Section, str]:
        """The section to show next, and what to tell the editor."""
        raise NotImplementedError


class RenameForm(MendForm):
    ref = forms.CharField(
        label="Cited as", max_length=MAX_REF, help_text="The sections under it are renumbered with it."
    )
    label = forms.CharField(label="Number as printed", required=False, max_length=MAX_REF)
    title = forms.CharField(required=False, max_length=2000)
    update_references = forms.BooleanField(
        label="Change its number where other rules mention it", required=False
    )

    def apply(self, subject: Subject, by: Actor) -> tuple[Section, str]:
        data = {name: value for name, value in self.cleaned_data.items() if name != "version"}
        section, old = rename_section(subject.section, by=by, **data), subject.rule.ref
        return section, f"Saved {old}." if section.ref == old else f"{old} is now {section.ref}."


class MergeForm(MendForm):
    into = forms.CharField(widget=forms.HiddenInput)
    keep_number = forms.BooleanField(
        label="Keep its number as part of the text",
        required=False,
        initial=True,
        help_text="As when a cross-reference was mistaken for the start of a rule.",
    )

    def apply(self, subject: Subject, by: Actor) -> tuple[Section, str]:
        pk, version = [*ids_in(self.cleaned_data["into"].split(":")), 0, 0][:2]
        into = subject.section.edition.sections.filter(pk=pk).first()
        if into is None:
            raise Conflict("The section before this one changed after you opened the page.")
        into.version = version
        merged = merge_sections(subject.section, into, by=by, keep_number=self.cleaned_data["keep_number"])
        return merged, f"Merged {subject.rule.ref} into {merged.ref}."


class SplitForm(MendForm):
    at = forms.IntegerField(required=False)
    words = forms.CharField(
        label="Or give its first words", required=False, help_text="To split in the middle of a sentence."
    )
    ref = forms.CharField(label="The new section’s number", max_length=MAX_REF)
    title = forms.CharField(label="Its title, if it has one", required=False, max_length=2000)
    place = forms.ChoiceField(
        choices=[("after", "After this section"), ("under", "Under this section")],
        initial="after",
        widget=Radios,
    )

    def apply(self, subject: Subject, by: Actor) -> tuple[Section, str]:
        data = self.cleaned_data
        at = _offset_of(data["words"], subject.rule.printed) if data["words"] else data["at"]
        if at is None:
            raise InvalidItem({"words": ["Choose where the new section starts."]})
        added = split_section(
            subject.section, at, by=by, ref=data["ref"], title=data["title"], under=data["place"] == "under"
        )
        return added, f"Split {added.ref} from {subject.rule.ref}."


def _offset_of(words: str, text: str) -> int:
    found = list(re.finditer(r"\s+".join(map(re.escape, words.split())), text))
    if len(found) != 1:
        problem = "there more than once. Give a few more" if found else "not in this section"
        raise InvalidItem({"words": [f"Those words are {problem}."]})
    return found[0].start()


class MoveForm(MendForm):
    placing = forms.ChoiceField(
        label="Put it",
        choices=[("before", "Before"), ("after", "After"), ("under", "Under, as the last")],
        initial="after",
        widget=Radios,
    )
    target = forms.CharField(label="The section numbered", max_length=300)

    def apply(self, subject: Subject, by: Actor) -> tuple[Section, str]:
        target, placing = (
            rule_named(subject.tree, self.cleaned_data["target"], "target"),
            self.cleaned_data["placing"],
        )
        moved = move_section(subject.section, Section(pk=target.id), placing, by=by)
        return moved, f"Moved {moved.ref} {placing} {target.ref}."


_FORMS: dict[str, type[MendForm]] = {
    "rename": RenameForm,
    "split": SplitForm,
    "merge": MergeForm,
    "move": MoveForm,
}


def in_outline(edition: Edition, section_id: int) -> str:
    return f"{admin_url(edition, 'outline', open=section_id)}#rule-{section_id}"


def mend_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    if not may_change(request, edition):
        raise PermissionDenied
    tree = tree_of(edition)
    section = edition.sections.filter(pk__in=ids_in([request.GET.get("section")])).first()
    if section is None or section.pk not in tree.by_id:
        messages.warning(request, "That section is no longer in this edition. It was merged or deleted.")
        return HttpResponseRedirect(admin_url(edition, "outline"))
    subject, wanted = Subject(section, tree.by_id[section.pk], tree), request.GET.get("do", "")
    action = wanted if wanted in _FORMS else "rename"
    previous, fresh = subject.previous, _as_it_stands(subject)
    named = {"ref": section.ref, "label": section.label, "title": section.title} if action == "rename" else {}
    form = _FORMS[action](request.POST if request.method == "POST" else None, initial=fresh | named)
    if form.is_valid():
        section.version = form.cleaned_data["version"]
        try:
            shown, outcome = form.apply(subject, request.user)
        except RulesiteError as error:
            show_refusal(form, error)
        else:
            messages.success(request, outcome)
            return HttpResponseRedirect(return_url(request, in_outline(edition, shown.pk)))
        # The page now shows the section as it stands, so sending the form again is an informed choice.
        form.data = request.POST.dict() | fresh
    dress(form, request)
    keeps_both = previous and all(
        lives_elsewhere(one.lineage_id, edition) for one in (previous, subject.rule)
    )
    base = base_of(request, edition)
    return edition_page(
        request,
        edition,
        "mend",
        "outline",
        form=form,
        action=action,
        rule=subject.rule,
        previous=previous,
        to_review=section.lineage.citations.filter(kind="rule").count() if keeps_both else 0,
        sentences=_sentences(subject.rule),
        back=return_url(request, in_outline(edition, section.pk)),
        section_url=admin_url(section),
        match_url=admin_url(edition, "match", section=section.pk) if base else "",
    )


def _as_it_stands(subject: Subject) -> dict[str, Any]:
    section, previous = subject.section, subject.previous
    into = Section.objects.filter(pk=previous.id).first() if previous else None
    return {"version": section.version, "into": f"{into.pk}:{into.version}" if into else ""}


def _sentences(rule: Rule) -> list[tuple[int, str]]:
    """Each with its offset in the rule's text."""
    starts = [0, *(found.end() for found in _BREAK.finditer(rule.printed))]
    pieces = [
        (start, rule.printed[start:end].strip())
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]
    return [piece for piece in pieces if piece[1]]
