"""What a reader can do with an answer's id."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from assistant.answers import Answer, Turn, ask
from assistant.answers.recording import Setting, without_addresses
from assistant.lookups.scope import Scope, open_scope
from assistant.models import Question, Rating
from corpus.errors import InvalidInput, NotFound

MAX_COMMENT = 1000
MAX_RATINGS = 200  # of one answer


@transaction.atomic
def rate_answer(scope: Scope, id: str, helpful: bool, comment: str = "", *, rater: str = "") -> None:
    """`rater` tells one reader from another. Theirs replaces only their own earlier rating."""
    if len(comment) > MAX_COMMENT:
        raise InvalidInput(f"The comment has {len(comment):,} characters, and the limit is {MAX_COMMENT:,}.")
    entry, name = _find(scope, id), _name_of(rater, id)
    if entry.ratings.exclude(rater=name).count() >= MAX_RATINGS:
        raise InvalidInput(f"This answer has {MAX_RATINGS} ratings already, and takes no more.")
    rating, is_new = entry.ratings.get_or_create(rater=name, defaults={"helpful": helpful})
    comment = without_addresses(comment.replace("\0", "").strip())
    if is_new or rating.helpful != helpful or comment not in ("", rating.comment):
        entry.ratings.filter(rater=name).update(helpful=helpful, comment=comment)
        if not helpful:
            Question.objects.filter(pk=entry.pk).update(dismissed=False)


def own_rating(id: str, rater: str) -> Rating | None:
    return Rating.objects.filter(question__token=id, rater=_name_of(rater, id)).first()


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


def _name_of(rater: str, id: str) -> str:
    return salted_hmac("rater", f"{id} {rater}", algorithm="sha256").hexdigest()[:32]
