import pytest

from corpus.actions.sections import add_alias
from corpus.actors import OPERATOR
from corpus.models import Edition, Section
from corpus.tree import tree_of
from tests.editing import address, desk
from tests.making import add_ruling, publish

RULES = {"1": ("Fouls", ""), "1.1": "Six fouls end a player’s game.", "1.2": "See 1.1.", "2": ("Scoring", "")}


@pytest.fixture
def sections(book):
    publish(book, "2025", RULES)
    return {section.ref: section for section in Section.objects.all()}


def outline():
    return [(rule.ref, rule.trail) for rule in tree_of(Edition.objects.get()).rules]


def test_the_tree_opens_one_branch_at_a_time(game, book, sections):
    add_ruling(book, cites="1.1")
    editor = desk(game)

    tree = editor.open("corpus/section/")
    [branch_url] = tree.html.xpath("//*[@class='rs-tree']//@hx-get")

    assert tree.texts("//*[@class='rs-twig']/a") == ["1 Fouls", "2 Scoring"]
    assert editor.open(branch_url).texts("//a") == [
        "1.1 Six fouls end a player’s game. 1 ruling",
        "1.2 See 1.1.",
    ]


def test_a_flat_book_comes_in_parts(game, book):
    publish(book, "2025", {f"{n:03}": f"Rule {n}." for n in range(300)})
    editor = desk(game)

    tree = editor.open("corpus/section/")
    rest = editor.open(tree.html.xpath("//*[@class='rs-tree']//@hx-get")[0])

    assert (len(tree.of_class("rs-twig")), len(rest.of_class("rs-twig"))) == (250, 50)


def test_a_search_puts_the_rule_of_that_number_first(game, sections):
    assert [row[0] for row in desk(game).open("corpus/section/", q="1.1").rows] == ["1.1", "1.2"]


def test_an_editor_corrects_a_section_and_gives_its_rule_an_alias(game, sections):
    editor = desk(game)

    tree = editor.edit(sections["1.1"]).save(text="Five fouls end it.", aliases="foul out\r\nfouled out")

    saved = Section.objects.get(ref="1.1")
    assert (saved.text, saved.lineage.aliases) == ("Five fouls end it.", ["foul out", "fouled out"])
    assert tree.of_class("rs-here") == ["1.1 Five fouls end it."]
    assert editor.edit(saved, "history").texts("//article/div/dl/dt") == ["Aliases", "Text"]


def test_an_alias_added_meanwhile_is_not_lost(game, sections):
    editor, rule = desk(game), sections["1.1"].lineage
    untouched, touched = editor.edit(sections["1.1"]), editor.edit(sections["1.1"])
    add_alias(rule, "foul out", by=OPERATOR)

    told = touched.save(aliases="ejected")
    untouched.save(text="Five fouls.")

    rule.refresh_from_db()
    assert rule.aliases == ["foul out"]
    assert told.texts("//*[@id='conflict']//dl//del") == ["foul out"]


def test_examples_with_empty_lines_survive_an_edit_elsewhere(game, sections):
    Section.objects.filter(ref="1.1").update(examples=["Example: one.\n\nIt goes on.", "Example: two."])

    desk(game).edit(sections["1.1"]).save(title="Limit")

    assert Section.objects.get(title="Limit").examples == ["Example: one.\n\nIt goes on.", "Example: two."]


def test_scanned_sections_are_listed_for_proofreading(game, sections):
    Section.objects.filter(ref="1.2").update(needs_proofreading=True)
    editor = desk(game)

    assert [row[0] for row in editor.open("corpus/section/", proofreading="waiting").rows] == ["1.2"]
    editor.act(Section, "mark_proofread", sections.values())
    assert not Section.objects.filter(needs_proofreading=True).exists()


def test_a_missing_rule_is_added_in_its_place(game, sections):
    editor = desk(game)

    editor.edit(sections["1.1"]).follow("Add a missing rule after it").save(ref="1.1a", text="Or five.")
    editor.edit(sections["1"]).follow("Add a missing rule under it").save(ref="1.3", text="Last.")
    taken = editor.edit(sections["2"]).follow("Add a missing rule after it").save(ref="1.3")

    assert outline() == [
        ("1", []),
        ("1.1", ["1"]),
        ("1.1a", ["1"]),
        ("1.2", ["1"]),
        ("1.3", ["1"]),
        ("2", []),
    ]
    assert taken.errors == ["Another section of this edition has that ref."]


def test_deleting_a_section_is_refused_while_a_rule_under_it_is_cited(game, book, sections):
    ruling, editor = add_ruling(book, cites="1.1", question="How many?"), desk(game)
    refusal = "“1 Fouls” cannot be deleted: it is cited by 1 ruling, such as “How many?”."
    refusal += " Change or delete those first."

    assert editor.post(address(sections["1"], "delete")).of_class("rs-notice") == [refusal]
    assert len(outline()) == 4
    editor.post(address(ruling, "delete"))
    editor.edit(sections["1"], "delete").press("Delete")
    assert (outline(), book.lineages.count()) == ([("2", [])], 1)


def test_a_contributor_corrects_only_drafts(game, book, sections):
    publish(book, "2026", RULES | {"3": "New."}, draft=True)
    contributor = desk(game, "contributor")

    contributor.edit(Section.objects.get(ref="3")).save(text="Newer.")

    assert Section.objects.get(ref="3").text == "Newer."
    assert contributor.post(address(sections["1.1"]), ref="1.1", text="Mine.").status == 403
    assert contributor.open("corpus/section/add/", under=sections["1"].pk).status == 403
