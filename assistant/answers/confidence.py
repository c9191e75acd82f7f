"""Whether a search settles a question, with no language model to read what it found.

A high score never does: a special case that shares the question's words scores as well as the rule. It takes
an editor's word, or a prepared question that asks the same.
"""

from assistant.answers.asked import Asked, weighty
from assistant.answers.contrast import ask_otherwise
from assistant.lookups.scope import Scope
from assistant.search.matches import Match
from assistant.search.passages import question_passage
from assistant.search.retrieval import Outcome
from corpus.tree import Rule
from rulings.models import PreparedQuestion
from rulings.prepared import QuestionInForce, questions_in_force

# Cosines between two questions. For a model's question they hold only with this embedding model.
MEASURED_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ALIKE = 0.7
NEAR = 0.8
ALL_BUT_THE_SAME = 0.9
CLEAR = 0.05  # its lead over the questions of other rules

# A match is judged by the reranker's logit, or else by its cosine. Slang scores as low as off-topic text.
WEAK_LOGIT, WEAK_COSINE = -3.0, 0.45
RELATED_LOGIT, RELATED_COSINE = 0.0, 0.6
QUESTIONS_AHEAD = 0.1  # Any two questions are this much more alike than a question and a rule.


def settling_rules(scope: Scope, found: Outcome) -> list[Rule]:
    """Those of its first match that settle the question, if any do."""
    if not found.matches or not isinstance(found.matches[0].item, Rule):
        return []
    top, asked = found.matches[0], Asked(found.query.corrected, found.languages)
    if (editors := found.editors_question) and top.exact == "question":
        return editors.rules if _repeats_editors(scope, found, asked, editors) else []
    if found.query.cards or top.defers:  # How cards interact takes reasoning, which no one passage can do.
        return []
    if top.exact == "alias" and top.chosen and _is_about_the_alias(scope, found, asked, top.chosen):
        return [top.chosen]
    questions = _questions_of(scope, top)
    return [
        rule
        for one in questions
        if not ask_otherwise(found.query.corrected, one.question.text, found.languages)
        and _repeats_prepared(scope, found, asked, one, questions)
        for rule in one.rules
    ]


def matches_poorly(found: Outcome) -> bool:
    """Even the best match is weak, so the rules may not cover the question."""
    if not found.matches:
        return True
    top, asked = found.matches[0], Asked(found.query.corrected, found.languages)
    lacking = asked.beyond(top.passage.text)
    if top.exact or not lacking:
        return False
    if top.cosine is None:
        return len(lacking) > len(asked.gist.stems) / 2
    return not any(_reaches(match, WEAK_LOGIT, WEAK_COSINE) for match in found.matches)


def is_weak(found: Outcome) -> bool:
    """Nothing that it found reads like an answer, so other words may do better."""
    return not any(_reaches(match, RELATED_LOGIT, RELATED_COSINE) for match in found.matches)


def _reaches(match: Match, logit: float, cosine: float) -> bool:
    if match.exact or match.logit is not None:
        return bool(match.exact) or (match.logit or 0) > logit
    return max(match.cosine or 0, match.prepared.cosine - QUESTIONS_AHEAD if match.prepared else 0) > cosine


def _repeats_editors(scope: Scope, found: Outcome, asked: Asked, one: QuestionInForce) -> bool:
    """An editor has checked that the rule answers it, so its paraphrases get more room than a model's."""
    top, question = found.matches[0], one.question.text
    editors, rule = Asked(question, found.languages), _wording_of(one.rules, top)
    if ask_otherwise(found.query.corrected, question, found.languages):
        return False
    if asked.gist == editors.gist:
        return True
    if asked.changes_subject(editors, rule):
        return False
    cosine = _cosine_with(top, question)
    added = weighty(asked.beyond(question, rule, scope.game.name))
    dropped = weighty(editors.beyond(found.query.corrected))
    # One word in place of another may be its opposite, but one more word only matters if it narrows.
    has_room = cosine >= (ALL_BUT_THE_SAME if dropped else NEAR) and not any(map(asked.is_narrowed_by, added))
    return _are_alike(asked, editors, cosine) and len(added) <= has_room and len(dropped) <= 1


def _repeats_prepared(
    scope: Scope, found: Outcome, asked: Asked, one: QuestionInForce, questions: list[QuestionInForce]
) -> bool:
    """`one` is among the first match's `questions`."""
    top, question = found.matches[0], one.question.text
    prepared, rule = Asked(question, found.languages), _wording_of(one.rules, top)
    if asked.gist.stems and asked.gist == prepared.gist:
        return True
    # Paraphrases of a question on just one of the passage's later rules too often ask something else.
    if _cited_by(top).isdisjoint(one.rules) or asked.changes_subject(prepared, rule):
        return False
    cosine = _cosine_with(top, question) if found.model == MEASURED_MODEL else 0
    # Either of the two may be about a special case, and then has words that the other lacks.
    others = [other.question.text for other in questions if set(other.rules) & set(one.rules)]
    added = asked.beyond(*others, rule, scope.game.name)
    dropped = prepared.beyond(found.query.corrected)
    has_room = cosine >= ALL_BUT_THE_SAME and not any(
        word in found.query.foreign or asked.is_narrowed_by(word) for word in added
    )
    may_drop = 2 if cosine - _rivals_cosine(found) >= CLEAR else 1
    return _are_alike(asked, prepared, cosine) and len(added) <= has_room and len(dropped) <= may_drop


def _wording_of(rules: list[Rule], match: Match) -> str:
    """Without their neighbours in the passage, which would vouch for words on other matters."""
    passage = match.passage
    own = [piece.text for piece in passage.pieces if {piece.rule, *piece.rule.ancestors} & {*rules}]
    return "\n".join([passage.heading, *own, passage.notes])


def _are_alike(one: Asked, other: Asked, cosine: float) -> bool:
    least = ALIKE if one.gist.seeks == other.gist.seeks else ALL_BUT_THE_SAME
    return cosine >= least and not one.gist.measures_otherwise(other.gist)


def _cosine_with(match: Match, question: str) -> float:
    """Zero unless it is the match's nearest prepared question."""
    nearest = match.prepared
    return nearest.cosine if nearest and nearest.digest == question_passage(question).digest else 0


def _rivals_cosine(found: Outcome) -> float:
    shown = {piece.rule for piece in found.matches[0].passage.pieces}
    rivals = [
        match.prepared for match in found.matches[1:] if match.prepared and match.passage.rule not in shown
    ]
    return max((rival.cosine for rival in rivals), default=0)


def _is_about_the_alias(scope: Scope, found: Outcome, asked: Asked, rule: Rule) -> bool:
    """It asks little that is neither in the alias nor in the rule."""
    alias, top = found.query.aliased[rule.lineage_id], found.matches[0]
    added = weighty(asked.beyond(_wording_of([rule], top), scope.game.name))
    added = [word for word in added if found.languages.stems([word])[0] not in alias]
    return len(added) <= (len(alias) > 1 and not any(map(asked.is_narrowed_by, added)))


def _cited_by(match: Match) -> set[Rule]:
    """Its first rule, and the bare headings that stand for that."""
    return {match.passage.rule, *(rule for rule in match.passage.rule.ancestors if rule.is_bare)}


def _questions_of(scope: Scope, match: Match) -> list[QuestionInForce]:
    """As the database has them now, since the index may be behind."""
    passage = match.passage
    lineages = {rule.lineage_id for piece in passage.pieces for rule in [piece.rule, *piece.rule.ancestors]}
    rows = PreparedQuestion.objects.filter(lineage__in=lineages).defer("imported")
    shown = _cited_by(match) | {piece.rule for piece in passage.pieces[passage.repeated :]}
    return [one for one in questions_in_force(scope.rules, rows) if shown.intersection(one.rules)]
