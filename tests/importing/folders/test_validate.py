import json
from io import StringIO

import pytest
from django.core.management import call_command

from corpus.errors import InvalidInput
from corpus.models import Game
from tests.importing.folders.samples import edit_json, everything, rulekit_files, write_rulekit
from tests.making import command, publish

pytestmark = pytest.mark.django_db


def refusal(path):
    printed = StringIO()
    with pytest.raises(InvalidInput, match=r"has \d+ problem"):
        call_command("validate", str(path), stdout=printed)
    return printed.getvalue()


def faults(path):
    return [line for line in refusal(path).splitlines() if line.startswith(("Error", "Warning"))]


def test_a_sound_folder_passes_with_a_note_on_attribution_and_nothing_is_saved(tmp_path):
    files = rulekit_files()
    del files["profile"]["attribution"]
    before = everything()

    printed = command("validate", write_rulekit(tmp_path, files))

    assert 'Note: profile.json: there is no "attribution"' in printed and printed.endswith("is valid.\n")
    assert everything() == before


def test_every_problem_is_named_at_once(tmp_path):
    files = rulekit_files()
    files["rules"][0]["section_id"] = "s9"
    files["rules"][1]["parent_id"] = "a1a"
    files["cards"].append({"id": "k2", "name": "Sled"})
    files["terms"].append({"id": "lift", "term": "Lift", "aliases": ["loft"]})
    files["banlist"][0]["card"]["name"] = "Diamond"
    files["rulings"][0]["cards"] = []
    files["rulings"][1] |= {"source_url": "javascript:alert(1)", "rule_numbers": ["9.9"]}
    files["rulings"][2]["effective_date"] = "03/04/2026"
    write_rulekit(tmp_path, files | {"ruling": []})

    found = faults(tmp_path)

    assert found.pop(1).startswith("Warning: ruling.json: unknown file")
    assert found == [
        'Error: rulings.json, item 3 (r3): "effective_date" is "03/04/2026": '
        "must be a date written YYYY-MM-DD.",
        'Error: cards.json, item 3: duplicate id "k2", which cards.json, item 2 has too.',
        'Error: rules.json, item 1 (a10): section_id "s9" is dangling: sections.json has no such item.',
        "Error: rules.json, item 2 (a1): its parents form a cycle: a1 → a1a → a1.",
        'Error: terms.json, item 2 (lift): duplicate name or alias "loft", '
        "which terms.json, item 1 (launch) has too.",
        'Error: banlist.json, item 1 (b1): the card names disagree: "k2" is "Diamond" here '
        'and "Delta" in cards.json.',
        'Error: rulings.json, item 1 (r1): a card ruling names no card. Add one, or make it "general".',
        'Warning: rulings.json, item 2 (r2): rule number "9.9" is dangling: no rulebook has it.',
        'Error: rulings.json, item 2 (r2): the link "javascript:alert(1)" is unsafe. '
        "Use an https:// or http:// address.",
    ]
    with pytest.raises(InvalidInput, match=r"(?s)Nothing was imported.*duplicate id.*cycle"):
        command("ingest", tmp_path)
    assert not Game.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"schemaVersion": 2,\n"items": [}', "cards.json, line 2: not valid JSON"),
        ('{"schemaVersion": 1, "items": []}', "only version 2 can be read"),
        ('{"schemaVersion": 2, "items": {}}', '"items" must be a list'),
        ('{"schemaVersion": 2, "items": ["\\u0000"]}', "null character"),
        ('{"schemaVersion": 2, "items": ["\\ud800"]}', "surrogate"),
        ('{"schemaVersion": 2, "items": [NaN]}', "NaN is not a number"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "must hold one JSON object"),
        ("", "cards.json is empty"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_file_is_one_problem_and_not_one_for_each_link_into_it(tmp_path, content, cause):
    write_rulekit(tmp_path, rulekit_files()).joinpath("cards.json").write_text(content, "utf-8")
    [problem] = faults(tmp_path)
    assert cause in problem


def test_a_rule_number_saved_as_a_number_is_refused(tmp_path):
    files = rulekit_files()
    files["rules"][3]["rule_number"] = 1.20
    assert faults(write_rulekit(tmp_path, files)) == [
        'Error: rules.json, item 4 (a2): "rule_number" is 1.2: must be a valid string.'
    ]


def test_a_damaged_export_has_its_problems_named(tmp_path):
    command("ingest", write_rulekit(tmp_path / "kit", rulekit_files()))
    out = tmp_path / "out"
    command("export", out)
    edit_json(out / "errata.json", lambda errata: errata[0].update(card="k9", source_url="data:text/html,"))
    edit_json(out / "rulings.json", lambda rulings: rulings[0].update(status="lost"))
    edit_json(out / "books" / "main-2.json", lambda sections: sections[2].update(parent="1.1.a"))
    edit_json(out / "books.json", lambda books: books[1]["editions"][0].update(file="../kit/rules.json"))

    printed = refusal(out)

    for cause in (
        'card "k9" is dangling',
        "is unsafe",
        '"status" is "lost"',
        "cycle",
        "rules.json: this file is missing",
    ):
        assert cause in printed


def test_a_template_with_mistakes_has_them_named(tmp_path):
    command("init", tmp_path)
    (tmp_path / "cards.csv").rename(tmp_path / "card.csv")
    (tmp_path / "core-rules-1.md").write_bytes(b"")

    assert faults(tmp_path) == [
        "Error: core-rules-1.md is empty.",
        'Error: game.toml names "cards.csv", and the folder has no such file.',
        "Warning: card.csv: unknown file, which is not imported. "
        "Name it in game.toml, or move it out of the folder.",
    ]


def test_a_template_whose_ruling_cites_no_rule_fails(tmp_path):
    command("init", tmp_path)
    with (tmp_path / "rulings.csv").open("a", encoding="utf-8") as table:
        table.write(",Why?,Because.,9.9,core,,no,,2025-07-20\n")
    assert faults(tmp_path) == ['Warning: The ruling “Why?”: rule "9.9" is dangling.']


def test_any_other_file_is_tried_without_saving(tmp_path, book):
    publish(book, "1", {"1.1": "Draw a card."})
    (tmp_path / "rules.txt").write_text("1. Setup\n\n1.1 Shuffle. See rule 9.9.\n\n1.2 Deal.\n", "utf-8")
    (tmp_path / "faq.csv").write_text("question,answer,rules\nWhen?,Now.,1.1\nWhy?,So.,7.7\n", "utf-8")
    before = everything()

    assert "1.1 → 9.9" in command("validate", tmp_path / "rules.txt")
    [note] = json.loads(command("validate", tmp_path / "faq.csv", "--game", "skirmish", "--json"))["problems"]
    assert note["message"].startswith("faq.csv, row 3: there is no rule 7.7")
    assert "There is no file" in refusal(tmp_path / "missing.pdf")
    assert everything() == before


def test_each_game_in_a_folder_of_games_is_checked(tmp_path):
    write_rulekit(tmp_path / "kites", rulekit_files()).joinpath("rules.json").write_text("{", "utf-8")
    (tmp_path / "darts").mkdir()
    (tmp_path / "darts" / "rules.pdf").write_bytes(b"not a PDF")

    first, second = faults(tmp_path)

    assert first.startswith("Error: kites/rules.json, line 1") and "rules.pdf is damaged" in second


def test_an_exports_stats_are_checked(tmp_path):
    command("ingest", write_rulekit(tmp_path / "kit", rulekit_files()))
    command("export", out := tmp_path / "out")
    stats = [{"name": "lift", "label": "Lift"}, {"name": "lift", "label": "L" * 101}]
    edit_json(out / "rulesite.json", lambda header: header["game"].update(stats=stats))

    too_long, twice = faults(out)

    assert "at most 100 characters" in too_long and 'duplicate name "lift"' in twice
