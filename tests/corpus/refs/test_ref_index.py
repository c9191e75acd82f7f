import pytest

from corpus.refs import RefEntry, RefIndex


def index_of(*entries):
    return RefIndex(RefEntry(*entry) if isinstance(entry, tuple) else RefEntry(entry) for entry in entries)


WORDED = index_of(
    ("R7", "RULE NO. 7", "Shot Clock"),
    ("R7-I", "Section I", "Definition", "R7"),
    ("R7-IV", "Section IV", "Resetting", "R7"),
    ("R7-IV-a", "a", "", "R7-IV"),
    ("R7-IV-i", "i", "", "R7-IV"),
    ("R12", "RULE NO. 12", "Fouls"),
    ("R12A", "A", "Technical", "R12"),
    ("R12A-I", "Section I", "Definition", "R12A"),
    ("R12A-V", "Section V", "Conduct", "R12A"),
    ("R12B", "B", "Personal", "R12"),
    ("R12B-V", "Section V", "Penalties", "R12B"),
    ("C", "", "Comments on the Rules"),
    ("C-II", "II", "Principles", "C"),
    ("C-II-A", "A", "Contact", "C-II"),
    ("C-II-L", "L", "Time", "C-II"),
    ("Appendix-2", "Appendix 2", "Signals"),
)
DOTTED = index_of(
    *(
        "002",
        "1.1",
        "1.10",
        "2.2",
        "2.2aa",
        "2.5",
        "3.00",
        "3.02",
        "4b2",
        "300.2",
        "300.2.b",
        "702.19",
        "702.19b",
    ),
    ("3.02(a)", "(a)", "", "3.02"),
)
HEADED = index_of(
    ("combat", "", "Combat"),
    ("combat-cover", "", "Cover", "combat"),
    ("travel", "", "Travel"),
    ("travel-cover", "", "Cover", "travel"),
    ("the-players-turn", "", "The Player’s Turn"),
)
UNLABELLED = index_of("R7", "R7-IV", "R12A-V", "HR-1", "Kickoff 3")


@pytest.mark.parametrize(
    ("index", "ref", "spellings"),
    [
        (
            WORDED,
            "R7-IV",
            ["r7-iv", "Rule 7, Section IV", "rule 7 sec 4", "RULE NO. 7—SECTION IV", "7-IV", "7.4", "R7 IV"],
        ),
        (WORDED, "R7-IV-i", ["Rule 7, Section IV(i)", "rule 7 sec. 4 i", "R7-IV(i)"]),
        (WORDED, "R7", ["Rule 7", "7", "rule seven", "Rule VII", "shot clock", "Rule 7: Shot Clock"]),
        (WORDED, "R12A-V", ["Rule 12A, Section V", "rule 12 part a section 5", "12A-V"]),
        (WORDED, "C-II-L", ["c-ii-l", "Comments on the Rules, Section II(L)", "comments II L"]),
        (WORDED, "Appendix-2", ["Appendix 2", "app. 2"]),
        (DOTTED, "702.19b", ["§702.19b.", " rule 702.19B ", "702.19.b", "702.19(b)", "７０２.１９b"]),
        (DOTTED, "3.02(a)", ["Rule 3.02(a)", "3.02a", "3.02 (A)"]),
        (DOTTED, "3.00", ["Rule 3"]),
        (DOTTED, "300.2.b", ["300.2b", "300.2.b."]),
        (DOTTED, "4b2", ["Regulation 4b2", "4b2)"]),
        (DOTTED, "002", ["2", "rule 002"]),
        (HEADED, "the-players-turn", ["The Player's Turn", "the players turn"]),
        (HEADED, "combat-cover", ["Combat > Cover", "combat, cover"]),
        (UNLABELLED, "R7-IV", ["Rule 7, Section IV", "rule 7 sec 4"]),
        (UNLABELLED, "R12A-V", ["Rule 12A, Section V"]),
        (UNLABELLED, "HR-1", ["hr 1", "HR1"]),
        (UNLABELLED, "Kickoff 3", ["kickoff-3"]),
    ],
)
def test_refs_resolve_as_people_type_them(index, ref, spellings):
    assert {typed: index.resolve(typed) for typed in [ref, *spellings]} == dict.fromkeys(
        [ref, *spellings], ref
    )


@pytest.mark.parametrize(
    ("index", "typed"),
    [
        *(
            (WORDED, typed)
            for typed in ("Section I", "Rule 12, Section V", "Rule 2", "2", "Appendix 7", "Definition")
        ),
        *(
            (DOTTED, typed)
            for typed in ("3.2", "1.100", "11", "2.2a", "702.19c", "3.02(b)", "Appendix 2", "", "§", "rule")
        ),
        (DOTTED, "9" * 5000),
        (HEADED, "Cover"),
        (HEADED, "comb"),
    ],
)
def test_nothing_is_guessed(index, typed):
    assert index.resolve(typed) is None


def test_suggestions_are_the_candidates_or_the_neighbours():
    assert HEADED.suggest("Cover")[:2] == ["combat-cover", "travel-cover"]
    assert HEADED.suggest("comat")[0] == "combat"
    assert DOTTED.suggest("702.19c")[:2] == ["702.19", "702.19b"]
    assert WORDED.suggest("Rule 7, Section IX", limit=1) == ["R7"]
    assert DOTTED.suggest("zebra") == []


def links(index, text, within=None):
    return [(text[found.start : found.end], found.ref) for found in index.references(text, within)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See rule 702.19b.", [("702.19b", "702.19b")]),
        ("See rule 9.9.", [("9.9", None)]),
        ("As per 1.1, 2.2, or 9.9 (2.5).", [("1.1", "1.1"), ("2.2", "2.2"), ("9.9", None), ("2.5", "2.5")]),
        ("See rules 300.2, “Turns,” and 702.19.", [("300.2", "300.2"), ("702.19", "702.19")]),
        ("See rules 1.1–2.2.", [("1.1", "1.1"), ("2.2", "2.2")]),
        ("See rules 1.1-2.2.", [("1.1", "1.1"), ("2.2", "2.2")]),
        ("Unless 2.2 applies, Rule 3.02(a) does.", [("2.2", "2.2"), ("3.02(a)", "3.02(a)")]),
        ("Rule 1.1(b) has an item inside its sentence.", [("1.1(b)", "1.1")]),
        ("Rule 3.02(f) is past the last item.", [("3.02(f)", None)]),
        ("The line is 2.5 metres away, in 2.5 seconds, or (2.2 by 2.5 cm).", []),
        ("Multiply by 2.5. A score of 1.1 costs $2.5 or 2.2%.", []),
        ("Changed in version 2.2, and in v1.1. See figure 2.5.", []),
        ("See section 2.2 of the Tournament Rules.", []),
        ("See National League Rule 2.2 on rosters.", []),
        ("As a rule, 2 players start. See https://example.org/1.1/300.2 today.", []),
    ],
)
def test_references_in_prose(text, expected):
    assert links(DOTTED, text) == expected


def test_a_section_named_alone_is_in_the_rule_at_hand():
    assert links(WORDED, "See Section I above.", within="R7-IV-a") == [("Section I", "R7-I")]
    assert links(WORDED, "See Section I above.", within="R12A-V") == [("Section I", "R12A-I")]
    assert links(WORDED, "See Rule 12B, Section V, not Rule 8.", within="R7-I") == [
        ("Rule 12B, Section V", "R12B-V"),
        ("Rule 8", None),
    ]
    assert links(WORDED, "See Comments on the Rules, Section II(L).") == [("Section II(L)", "C-II-L")]


def test_a_book_without_numbers_has_no_dangling_references():
    assert links(HEADED, "See chapter 3, and rule 2.1.") == []
