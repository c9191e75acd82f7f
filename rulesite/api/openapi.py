"""The OpenAPI document."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views import View
from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.drainage import warn
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import ResolvedComponent
from pydantic.json_schema import DefsRef, GenerateJsonSchema, JsonSchemaValue
from rest_framework.renderers import JSONRenderer

# Classes that share a name with another.
_RENAMED = {
    "corpus.errors.Choice": "Candidate",
    "importing.report.Change": "ImportChange",
    "importing.report.Doubt": "ImportDoubt",
}

_IN_PATHS = {
    "game": "The game's slug or name.",
    "book": "The book's slug or name.",
    "edition": "The edition's label.",
    "ref": "A rule's number or heading, as people write it.",
    "card": "The card's id or name.",
    "slug": "The patch note's slug.",
    "id": "Its id.",
}


class Document(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        return HttpResponse(_document(), content_type="application/json")


@cache
def _document() -> bytes:
    return JSONRenderer().render(SchemaGenerator().get_schema(public=True))


def describe_paths(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    for operations in result["paths"].values():
        for operation in operations.values():
            for parameter in operation.get("parameters", []):
                if parameter["in"] == "path":
                    parameter["description"] = _IN_PATHS[parameter["name"]]
    return result


class Models(PydanticExtension):
    """The stock extension lets the first class of a name stand, silently, for every other of that name."""

    priority = 1

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        schema = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}",
            schema_generator=_Components,
            mode="validation" if direction == "request" else "serialization",
        )
        parts = schema.pop("$defs", {})
        seen = vars(auto_schema.registry).setdefault("models_seen", {})
        for name, part in [*parts.items(), (self.target.__name__, schema)]:
            if seen.setdefault(name, list(part.get("properties", ()))) != list(part.get("properties", ())):
                warn(f"Two models are called {name}. Rename one, or add it to {__name__}._RENAMED.")
        for name, part in parts.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema=part, object=name)
            auto_schema.registry.register_on_missing(component)
        return schema


class _Components(GenerateJsonSchema):
    def get_defs_ref(self, core_mode_ref: Any) -> DefsRef:
        core_ref, mode = core_mode_ref
        path, colon, identity = core_ref.partition(":")
        return super().get_defs_ref((_RENAMED.get(path, path) + colon + identity, mode))

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A response always has all of its fields."""
        return self.mode == "serialization" or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        described = super().generate_inner(schema)
        if self.mode == "serialization":
            described.pop("default", None)
        return described
