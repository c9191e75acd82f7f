"""The form of a ruling."""

from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from corpus.admin.forms import ItemForm
from corpus.admin.pages import ids_in
from corpus.admin.pickers import PickSeveral
from corpus.admin.roles import acts_as
from corpus.models import Card, Lineage, Role
from rulings.models import Citation, Ruling

Status = Ruling.Status


def unresolved(ruling: Ruling) -> list[Citation]:
    return [
        one for one in ruling.citations.all() if one.kind != Citation.Kind.MENTION and not one.is_resolved
    ]


class RulingForm(ItemForm):
    rules = PickSeveral(
        Lineage, help_text="Type a number or a few words. The ruling follows a rule that moves."
    )
    cards = PickSeveral(Card)
    drop = forms.TypedMultipleChoiceField(
        label="Citations that were not found",
        required=False,
        coerce=int,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Each is tried again at every import. Or choose the right one above, and remove this.",
    )

    def set_up(self) -> None:
        ruling, fields = self.instance, dict[str, Any](self.fields)
        if ruling.pk:
            self.initial = {**self.initial, **ruling.cited_ids()}
            fields["drop"].choices = [(one.pk, f"Remove “{one.cited_as}”") for one in unresolved(ruling)]
        else:
            asked = {name: ids_in(self.request.GET.getlist(name)) for name in ("rules", "cards")}
            self.initial = {**self.initial, **{name: ids for name, ids in asked.items() if ids}}
        fields["question"].help_text = "Optional. A reader who asks this gets the ruling at once."
        fields["authority"].help_text = "Official if it comes from the publisher or governing body."
        offered = [Status.DRAFT, Status.IN_REVIEW, ruling.status]
        # Once a new one is sent its game is known, and `save_ruling` decides.
        if self.by_editor or (self.is_bound and not ruling.pk and acts_as(self.request, Role.EDITOR)):
            offered += [Status.PUBLISHED, *[Status.WITHDRAWN] * bool(ruling.pk)]
            fields["status"].help_text = "Readers see it once it is published."
        elif not ruling.pk and acts_as(self.request, Role.EDITOR):
            fields["status"].help_text = "In a game that you edit, you can publish it once it is saved."
        else:
            fields["status"].help_text = "Choose “In review” when it is ready for an editor to publish."
        fields["status"].choices = [choice for choice in Status.choices if choice[0] in offered]
        if not ruling.pk and "supersedes" in self.request.GET:
            self.initial = {**self.initial, "status": Status.PUBLISHED}
            fields["status"].disabled = True
            fields["status"].help_text = "It takes the old ruling’s place on its date."

    def clean(self) -> dict[str, Any]:
        if "_publish" in self.data:
            self.cleaned_data["status"] = Status.PUBLISHED
        return super().clean()
