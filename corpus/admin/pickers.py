"""Fields that complete a rule, card or ruling as one types, within the form's game."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model

from corpus.admin.pages import admin_url, ids_in


class Picker(forms.Select):
    """Renders only what is chosen. The rest comes from the model's `choices_view`."""

    choices: Any

    class Media:
        css = {"screen": ["admin/css/vendor/select2/select2.min.css", "admin/css/autocomplete.css"]}
        js = [
            "admin/js/vendor/jquery/jquery.min.js",
            "admin/js/vendor/select2/select2.full.min.js",
            "admin/js/jquery.init.js",
            "admin/rulesite/pickers.js",
        ]

    def build_attrs(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        source = admin_url(self.choices.queryset.model, "choices")
        return {**super().build_attrs(*args, **kwargs), "class": "rs-picker", "data-choices": source}

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> Any:
        rows, chosen = self.choices.queryset, ids_in(value)
        model_admin: Any = admin.site.get_model_admin(rows.model)
        labels = model_admin.labels(rows.filter(pk__in=chosen)) if chosen else {}
        options = [] if self.allow_multiple_selected else [self.create_option(name, "", "", False, 0)]
        options += [self.create_option(name, pk, labels[pk], True, pk) for pk in chosen if pk in labels]
        return [(None, options, 0)]


class MultiplePicker(Picker, forms.SelectMultiple):
    pass


class PickOne(forms.ModelChoiceField):
    """`ItemForm` fills its queryset with what the user may see."""

    widget = Picker

    def __init__(self, model: type[Model], **options: Any) -> None:
        super().__init__(model._default_manager.none(), **{"required": False, **options})


class PickSeveral(forms.ModelMultipleChoiceField):
    widget = MultiplePicker

    def __init__(self, model: type[Model], **options: Any) -> None:
        super().__init__(model._default_manager.none(), **{"required": False, **options})

    def clean(self, value: Any) -> Any:
        """A list, in the order chosen."""
        given = [str(one) for one in self.prepare_value(value) or () if one != ""]
        ids = ids_in(given)
        if len(ids) < len(given):
            raise forms.ValidationError("Choose from the list that opens as you type.")
        return sorted(super().clean(ids), key=lambda row: ids.index(row.pk))
