"""An editor's own agent writes the questions, with no API key."""

from tests import making

LIST, SAVE = "list_unprepared_passages", "save_prepared_questions"
RULES = {str(number): (f"Topic {number}", f"A player scores {number} points.") for number in range(1, 6)}


def scene(**fields):
    book = making.add_book(making.add_game(**fields))
    making.publish(book, "2020", RULES)
    return book.game, book


def written_for(passages):
    return [{"id": one["id"], "questions": [f"What is {one['heading']} worth?"]} for one in passages]


def test_the_prompts_loop_ends_with_every_published_passage_prepared(agents):
    game, book = scene()
    making.publish(book, "2021", RULES | {"6": ("Secret", "A draft.")}, draft=True)
    editor = agents.here("/mcp/editor", making.add_member(game, "editor"))
    prompt = editor.do("get_prompt", "prepare_questions", {"game": "skirmish"}).messages[0].content.text
    assert all(words in prompt for words in (LIST, SAVE, "The game is skirmish."))

    counts = []
    while (listed := editor.call(LIST, limit=2))["results"]:
        counts.append(listed["count"])
        saving = {"passages": written_for(listed["results"]), "model": "An agent"}
        assert editor.call(SAVE, **saving)["saved"] == len(listed["results"])
        assert editor.call(SAVE, **saving)["saved"] == 0

    assert counts == [5, 3, 1]
    assert [
        (one.text, one.lineage, one.written_by, one.model_name) for one in game.prepared_questions.all()
    ] == [(f"What is Topic {ref} worth?", making.lineage(book, ref), "model", "An agent") for ref in RULES]


def test_a_reworded_or_foreign_passage_and_a_blank_question_are_refused_and_the_rest_saved(agents):
    (game, book), (other, _) = scene(), scene(slug="joust")
    editor = agents.here("/mcp/editor", making.add_member(game, "editor"))
    written = written_for(editor.call(LIST, game="skirmish", limit=3)["results"])
    stranger = agents.here("/mcp/editor", making.add_member(other, "editor"))
    making.add_erratum(making.lineage(book, "1"), "scores", "loses")
    written[1]["questions"] = [" "]

    assert stranger.call(SAVE, game="joust", passages=written)["saved"] == 0
    reply = editor.call(SAVE, game="skirmish", passages=[*written, {"id": "x", "questions": ["Why?"]}])

    assert [one["id"] for one in reply["refused"]] == [written[0]["id"], written[1]["id"], "x"]
    assert [one.text for one in game.prepared_questions.all()] == ["What is Topic 3 worth?"]
    assert editor.call(LIST, game="skirmish")["results"][0]["text"] == "A player loses 1 points."


def test_it_takes_an_editor(agents):
    game, _ = scene()
    contributor = agents.here("/mcp/editor", making.add_member(game, "contributor"))

    assert "editor role" in contributor.error(LIST)
    assert "editor role" in contributor.error(SAVE, passages=[{"id": "1-0", "questions": ["Why?"]}])
    assert [prompt.name for prompt in agents.here().do("list_prompts").prompts] == ["rules_question"]
