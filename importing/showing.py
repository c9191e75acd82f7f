"""Rows, fields and values as a plan names them for people."""

from typing import Any

from django.db.models import Model

from corpus.models import Edition, Lineage, Printing
from importing.merging import as_json
from rulings.models import Erratum

# Kept up by imports and by the site itself. They are never shown, and changing one is nobody's work.
BOOKKEEPING = frozenset(
    {
        *("key", "uid", "imported", "profile", "report", "source_id", "reading_id", "said_id"),
        *("published_at", "created_at", "created_by_id", "accepted", "checked_wording", "fingerprints"),
        *("prior_matches", "cites_card", "book_id", "game_id", "page", "boxes", "superseded_on"),
        *("source_parts", "fetched_picture", "qualifier", "dismissed"),
    }
)
_LABELS = {
    "type_line": "type",
    "extra_text": "other text",
    "wordings": "earlier wordings",
    "formatting": "emphasis and links",
    "source_name": "source",
    "source_url": "link",
    "is_draft": "draft",
    "lineage_id": "rule",
    "effective_date": "date",
    "revoked_date": "revoked",
    "announced_date": "announced",
    "set_name": "set",
    "cited_as": "target",
    "ref": "number",
    "parent": "place",
    "existence": "on the site",
}
_WORDING = ("answer", "text", "definition", "after", "meaning", "summary")


def kind_of(row: Model) -> str:
    return "question" if row._meta.model_name == "preparedquestion" else str(row._meta.verbose_name)


def name_of(row: Model) -> str:
    if isinstance(row, Printing):
        return f"{row.card} ({row.code})"
    if isinstance(row, Erratum):
        return f"{row.card or row.cited_as} {row}".strip()
    return "a new rule" if isinstance(row, Lineage) and row.pk is None else str(row)


def wording_of(row: Model) -> str:
    """What stands for a whole item that comes or goes."""
    if isinstance(row, Edition):
        return ""
    return next((text for name in _WORDING if (text := getattr(row, name, ""))), "")


def label_of(field: str) -> str:
    return _LABELS.get(field) or field.removesuffix("_id").replace("_", " ")


def field_text(row: Model, name: str, value: Any) -> str:
    """As `text_of`, but a link is shown as what it points at."""
    field: Any = next((one for one in row._meta.concrete_fields if one.attname == name), None)
    if field and field.is_relation and isinstance(value, int):
        value = field.related_model._default_manager.filter(pk=value).first()
    return text_of(value)


def text_of(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, Model):
        return name_of(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        if named := value.get("cited_as") or value.get("code") or value.get("words"):
            return str(named)
        if "picture" in value:
            return f"picture {value['picture'][:6]} {value['caption']} {value['description']}".strip()
        return ", ".join(f"{key}: {text_of(value[key])}" for key in sorted(value))
    if isinstance(value, list):
        return "; ".join(map(text_of, value))
    return str(as_json(value))
