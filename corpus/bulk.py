"""Many rows at once. `bulk_create` compiles each value, which takes longer than the database does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import (
    BooleanField,
    CharField,
    Field,
    ForeignKey,
    IntegerField,
    Model,
    QuerySet,
    TextField,
    Value,
)

_AS_THEY_ARE = frozenset({int, bool, str, type(None)})
_PLAIN_FIELDS = (CharField, TextField, IntegerField, BooleanField, ForeignKey)
_ROWS_AT_ONCE = 500


def in_batches(rows: QuerySet[Any], ids: Iterable[Any], field: str = "pk") -> Iterator[QuerySet[Any]]:
    """SQLite takes only so many values in one query."""
    ids = list(ids)
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        yield rows.filter(**{f"{field}__in": ids[start : start + _ROWS_AT_ONCE]})


def insert(model: type[Model], rows: Sequence[Model]) -> None:
    """As `bulk_create`: each row gets its id, unless it has one."""
    connection = connections[DEFAULT_DB_ALIAS]

    def stored(row: Model, field: "Field[Any, Any]") -> Any:
        return field.get_db_prep_save(field.pre_save(row, True), connection)

    for has_id, run in groupby(rows, lambda row: row.pk is not None):
        group = list(run)
        fields = [field for field in model._meta.concrete_fields if has_id or not field.primary_key]
        plain = [(field, isinstance(field, _PLAIN_FIELDS)) for field in fields]
        size = min(_ROWS_AT_ONCE, connection.ops.bulk_batch_size(fields, group))
        into, one_row = _into(model, fields), f"({', '.join(['%s'] * len(fields))})"
        for start in range(0, len(group), size):
            batch, values = group[start : start + size], []
            for row in batch:
                row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
                for field, is_plain in plain:
                    value = getattr(row, field.attname)
                    values.append(value if is_plain and type(value) in _AS_THEY_ARE else stored(row, field))
            with connection.cursor() as cursor:
                cursor.execute(f"{into} VALUES {', '.join([one_row] * len(batch))} RETURNING id", values)
                for row, (pk,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                    row.pk = row.pk if has_id else pk
                    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def insert_from(
    model: type[Model], rows: QuerySet[Any], copied: dict[str, str], constants: dict[str, object]
) -> None:
    """A row of `model` for each of `rows`, made by the database. `copied` names each field's source."""
    fields: list[Any] = [model._meta.get_field(name) for name in (*copied, *constants)]
    types = [getattr(field, "target_field", field) for field in fields[len(copied) :]]
    fixed = [Value(value, field) for value, field in zip(constants.values(), types, strict=True)]
    select, values = rows.values_list(*copied.values(), *fixed).query.sql_with_params()
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"{_into(model, fields)} {select}", values)


def _into(model: type[Model], fields: Sequence[Any]) -> str:
    quoted = connections[DEFAULT_DB_ALIAS].ops.quote_name
    return f"INSERT INTO {quoted(model._meta.db_table)} ({', '.join(quoted(one.column) for one in fields)})"
