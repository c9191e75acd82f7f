"""Documents that other people's programs rely on, kept so that a change to one is a decision."""

import json
import os


def assert_as_kept(document, path):
    text = json.dumps(document, indent=1, ensure_ascii=False) + "\n"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8", newline="\n")
    assert json.loads(text) == json.loads(path.read_text(encoding="utf-8")), (
        f"This differs from {path.name}. If no client can break, run the test with UPDATE_SNAPSHOTS=1."
    )


def shape_of(schema, are_names=False):
    """Without the prose, which may change freely."""
    if isinstance(schema, list):
        return [shape_of(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: shape_of(part, key == "properties" and not are_names)
        for key, part in schema.items()
        if are_names or key not in ("description", "summary", "title")
    }
