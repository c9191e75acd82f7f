"""Finding the editor's question that a query repeats. It is read from the database, so it counts at once."""

from assistant.search.gist import gist_of
from assistant.search.names import Names
from assistant.search.prepared import PreparedQuestions
from corpus.folding import name_key
from rulings.in_force import RulesInForce
from rulings.prepared import QuestionInForce, Wordings

PARAPHRASE = 0.75  # the cosine of two questions that most likely ask the same


def editors_question(
    texts: list[str], names: Names, prepared: PreparedQuestions, rules: RulesInForce
) -> QuestionInForce | None:
    """The one that is in the same words as any of `texts`, has their gist, or else is a paraphrase."""
    if not names.editors_questions:
        return None
    keys, gists = {name_key(text) for text in texts}, {gist_of(text, names.languages) for text in texts}
    nearest = [found.digest for found in prepared.at_least(PARAPHRASE)[:1]]
    newest_first, wordings = names.editors_questions[::-1], Wordings(rules)
    found = [
        *(one for one in newest_first if one.key in keys),
        *(one for one in newest_first if one.gist.stems and one.gist in gists),
        *(one for one in newest_first if one.digest in nearest),
    ]
    question = next((one.question for one in found if wordings.holds(one.question)), None)
    return QuestionInForce(question, wordings.passage_of(question)) if question else None
