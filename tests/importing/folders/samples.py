"""A small rulekit folder of our own, and ways to compare what is stored."""

import json

from django.apps import apps

from tests.making import command


def rule(key, book, number, content, **more):
    return {"id": key, "rule_book_id": book, "rule_number": number, "content": content, **more}


def rulekit_files():
    """`profile` and `game` are objects, and the others are each file's items."""
    return {
        "game": {"slug": "kites", "name": "Kite Duel"},
        "profile": {
            "game": {"name": "Kite Duel", "slug": "kites", "description": "Cut the other string."},
            "vocabulary": [{"use": "string", "insteadOf": ["line"], "means": "What holds a kite."}],
            "cards": {"noun": "kite", "statFields": [{"field": "lift", "describes": "How high it flies."}]},
            "tokens": {"groups": [{"label": "Weather", "examples": ["[Gust]", "e4"]}]},
            "scope": {"answer": ["Rules."], "refuse": ["Prices."]},
            "extraGuidance": ["Name the book."],
            "attribution": {"text": "Written for this test.", "url": "https://example.org/kites"},
        },
        "rulebooks": [
            {"id": "event", "name": "Tournament Rules", "slug": "event", "version": "1"},
            {
                "id": "main",
                "name": "Kite Rules",
                "slug": "main",
                "version": "2",
                "effective_date": "2024-01-01",
            },
        ],
        "sections": [
            {
                "id": "s1",
                "rule_book_id": "main",
                "section_number": "1",
                "title": "Flying",
                "description": "Aloft.",
            }
        ],
        "rules": [
            rule("a10", "main", "1.10", "Land at dusk.", section_id="s1", cross_references=["1.1"]),
            rule(
                "a1",
                "main",
                "1.1",
                "Launch one kite.",
                section_id="s1",
                example="Red goes up.",
                keywords=["start"],
            ),
            rule("a1a", "main", "1.1.a", "Never indoors.", section_id="s1", parent_id="a1"),
            rule(
                "a2",
                "main",
                "1.2",
                "Launch two.",
                section_id="s1",
                is_deprecated=True,
                deprecation_note="See 1.1.",
            ),
            rule("t1", "event", "1.1", "A round lasts an hour."),
        ],
        "terms": [
            {
                "id": "launch",
                "term": "Launch",
                "definition": "Send up.",
                "aliases": ["Loft"],
                "defining_rule_id": "a1",
            }
        ],
        "cards": [
            {
                "id": "k1",
                "name": "Box Kite",
                "text": {"flavor_text": "Square.", "body": "Climb 2."},
                "stats": {"lift": 2},
            },
            {"id": "k2", "name": "Delta", "text": {"card_text": "[Gust]: Dive."}, "rarity": "rare"},
        ],
        "errata": [
            {
                "id": "e1",
                "card": {"id": "k1"},
                "original_text": "Climb 2",
                "errata_text": "Climb 3",
                "patch_note_slug": "two",
            }
        ],
        "banlist": [
            {
                "id": "b1",
                "card": {"id": "k2", "name": "Delta"},
                "format": {"name": "Open"},
                "entry_type": "banned",
            }
        ],
        "patch-notes": [
            {
                "id": "p1",
                "slug": "two",
                "title": "Version 2",
                "affected_rule_ids": ["a1"],
                "affected_card_ids": ["k1"],
            }
        ],
        "rulings": [
            {
                "id": "r1",
                "kind": "card",
                "answer": "Yes.",
                "cards": [{"id": "k1"}],
                "rule_numbers": ["1.1", "1.10"],
            },
            {
                "id": "r2",
                "kind": "policy",
                "answer": "Sixty minutes.",
                "rule_numbers": ["1.1"],
                "is_official": True,
            },
            {"id": "r3", "answer": "Launch both.", "is_deprecated": True, "deprecation_note": "Outdated."},
        ],
    }


def write_rulekit(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        wrapped = {"schemaVersion": 2, "game" if name == "game" else "items": content}
        (folder / f"{name}.json").write_text(json.dumps(content if name == "profile" else wrapped), "utf-8")
    return folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def exported(folder, game):
    command("export", folder, "--game", game)
    return contents(folder)


def everything():
    """Every row of content and history."""
    models = [*apps.get_app_config("corpus").get_models(), *apps.get_app_config("rulings").get_models()]
    return {model: list(model.objects.order_by("pk").values()) for model in models if model.__name__ != "Job"}


def edit_json(path, change):
    content = json.loads(path.read_text("utf-8"))
    change(content.get("items", content))
    path.write_text(json.dumps(content), "utf-8")
