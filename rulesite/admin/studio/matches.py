"""Correcting a match: which earlier rule a section is, or what became of a rule that seems to be gone."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from rapidfuzz import fuzz, process

from corpus.actions.items import InvalidItem
from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ids_in, return_url, shorten, show_refusal
from corpus.comparing import full_wording
from corpus.errors import Conflict, RulesiteError
from corpus.matching import Piece, word_diff
from corpus.models import Edition, Section
from corpus.tree import Rule, Tree, tree_of
from rulesite.admin.studio.changes import base_of
from rulesite.admin.studio.frame import edition_page
from rulings.actions.rematching import rematch_section

NO_RULE = "none"
_OFFERED = 5
_ALIKE = 65  # out of 100
_COMPARED = 2000  # characters


@dataclass(frozen=True)
class Candidate:
    rule: Rule
    pieces: list[Piece]
    taken_by: Rule | None  # its present match


class MatchForm(AskingForm):
    choice = forms.CharField(required=False)
    ref = forms.CharField(label="Or give its number", required=False, max_length=300)
    seen = forms.CharField(required=False)


def rule_named(tree: Tree, typed: str, field: str) -> Rule:
    if rule := tree.find(typed):
        return rule
    alike = ", ".join(tree.index.suggest(typed))
    raise InvalidItem({field: [f"That edition has no “{typed}”." + f" Did you mean {alike}?" * bool(alike)]})


def match_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    base = base_of(request, edition)
    if base is None:
        raise Http404
    looks_back = "section" in request.GET
    ours, theirs = (tree_of(one) for one in ((edition, base) if looks_back else (base, edition)))
    [pk] = ids_in([request.GET.get("section") or request.GET.get("earlier")]) or [0]
    rule, form = ours.by_id.get(pk), MatchForm(request)
    if rule is None:
        raise Http404
    current = theirs.by_lineage.get(rule.lineage_id)
    seen, back = str(current.id) if current else NO_RULE, return_url(request, admin_url(edition, "changes"))
    if form.is_valid():
        try:
            other = _chosen(form.cleaned_data, theirs)
            if form.cleaned_data["seen"] != seen:
                raise Conflict("Someone else changed this match after you opened it. Look at it again.")
            if other is not current:
                new, old = (rule, other) if looks_back else (other, rule) if other else (current, None)
                messages.success(request, _rematch(request, new or rule, old))
        except RulesiteError as error:
            show_refusal(form, error)
        else:
            return HttpResponseRedirect(back)
    return edition_page(
        request,
        edition,
        "match",
        "changes",
        form=form,
        rule=rule,
        wording=full_wording(rule),
        own_edition=edition if looks_back else base,
        other_edition=base if looks_back else edition,
        looks_back=looks_back,
        current=current,
        seen=seen,
        candidates=_candidates(rule, ours, theirs, looks_back),
        back=back,
    )


def _chosen(data: dict[str, Any], tree: Tree) -> Rule | None:
    if data["ref"]:
        return rule_named(tree, data["ref"], "ref")
    found = [tree.by_id[pk] for pk in ids_in([data["choice"]]) if pk in tree.by_id]
    if not found and data["choice"] != NO_RULE:
        raise InvalidItem({"ref": ["Choose a rule above, or give its number."]})
    return found[0] if found else None


def _rematch(request: HttpRequest, new: Rule, old: Rule | None) -> str:
    section = Section.objects.get(pk=new.id)
    rematch_section(section, Section.objects.get(pk=old.id) if old else None, by=request.user)
    return f"{new.ref} now carries on the earlier {old.ref}." if old else f"{new.ref} is now a new rule."


def _candidates(rule: Rule, ours: Tree, theirs: Tree, looks_back: bool) -> list[Candidate]:
    """Its present match, any others that are much like it, and the likeliest of those with no match."""
    wording = full_wording(rule)

    def likeliest(rules: list[Rule], limit: int, cutoff: int = 0) -> list[Rule]:
        wordings = [full_wording(one)[:_COMPARED] for one in rules]
        found = process.extract(
            wording[:_COMPARED], wordings, scorer=fuzz.token_sort_ratio, limit=limit, score_cutoff=cutoff
        )
        return [rules[index] for *_, index in found]

    def shown(other: Rule) -> list[Piece]:
        """The difference between unrelated rules is only noise."""
        if not likeliest([other], 1, _ALIKE):
            return [Piece("same", shorten(full_wording(other), 300))]
        return (
            word_diff(full_wording(other), wording) if looks_back else word_diff(wording, full_wording(other))
        )

    free = [one for one in theirs.rules if one.lineage_id not in ours.by_lineage]
    current = theirs.by_lineage.get(rule.lineage_id)
    offered = dict.fromkeys(
        filter(None, [current, *likeliest(theirs.rules, 3, _ALIKE), *likeliest(free, _OFFERED)])
    )
    return [Candidate(one, shown(one), ours.by_lineage.get(one.lineage_id)) for one in offered]
