"""Which rulings give a question away."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.evaluation.checking import Question
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from corpus.folding import name_key


def own_rulings(scope: Scope, questions: Sequence[Question]) -> list[list[int]]:
    """For each: the rulings that ask it, and all that share a topic with those or with the question."""
    asking: dict[str, list[tuple[int, str]]] = defaultdict(list)
    on_topic: dict[str, list[int]] = defaultdict(list)
    for pk, question, topic in rulings_in_force(scope).values_list("pk", "question", "topic"):
        asking[name_key(question)].append((pk, name_key(topic)))
        on_topic[name_key(topic)].append(pk)
    found = []
    for one in questions:
        same = asking[name_key(one.text)]
        topics = {name_key(one.topic), *(topic for _, topic in same)} - {""}
        found.append(sorted({*(pk for pk, _ in same), *(pk for topic in topics for pk in on_topic[topic])}))
    return found
