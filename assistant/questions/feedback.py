"""What a reader can do with an answer's id."""

from assistant.answers import Answer, Turn, ask
from assistant.answers.recording import Setting, without_addresses
from assistant.lookups.scope import Scope, open_scope
from assistant.models import Question
from corpus.errors import InvalidInput, NotFound

MAX_COMMENT = 1000


def rate_answer(scope: Scope, id: str, helpful: bool, comment: str = "") -> None:
    """A second rating replaces the first."""
    if len(comment) > MAX_COMMENT:
        raise InvalidInput(f"The comment has {len(comment):,} characters, and the limit is {MAX_COMMENT:,}.")
    entry = _find(scope, id)
    entry.dismissed &= entry.helpful == helpful
    entry.helpful, entry.comment = helpful, without_addresses(comment.replace("\0", "").strip())
    entry.save(update_fields=["helpful", "comment", "dismissed"])


def shared_answer(scope: Scope, id: str, visitor: str = "") -> Answer:
    """As it was given, if nothing has changed since. Otherwise it is asked again, at no cost in tokens."""
    entry = _find(scope, id)
    setting, answer = Setting.model_validate(entry.setting), Answer.model_validate(entry.answer)
    then = open_scope(
        scope.game,
        reader=scope.reader,
        as_of=setting.as_of,
        book=setting.book,
        books=setting.books,
        origin=scope.origin,
    )
    if then.cache_key != entry.state:
        history = [Turn(question=question) for question in setting.earlier]
        answer = ask(then, answer.question, history=history, visitor=visitor, use_model=False, record=False)
    answer.id = entry.token
    return answer


def _find(scope: Scope, id: str) -> Question:
    entry = Question.objects.kept().filter(game=scope.game, token=id).first() if id.isalnum() else None
    if entry is None:
        raise NotFound("There is no such answer. It may have expired: ask the question again.")
    return entry
