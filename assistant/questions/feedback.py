"""Readers' ratings of an answer."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from assistant.answers.recording import without_addresses
from assistant.lookups.scope import Scope
from assistant.models import Question, Rating
from assistant.questions.sharing import find_question
from corpus.errors import InvalidInput

MAX_COMMENT = 1000
MAX_RATINGS = 200  # of one answer


@transaction.atomic
def rate_answer(scope: Scope, id: str, helpful: bool, comment: str = "", *, rater: str = "") -> None:
    """`rater` tells one reader from another. Theirs replaces only their own earlier rating."""
    if len(comment) > MAX_COMMENT:
        raise InvalidInput(f"The comment has {len(comment):,} characters, and the limit is {MAX_COMMENT:,}.")
    entry, name = find_question(scope, id), _name_of(rater, id)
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


def _name_of(rater: str, id: str) -> str:
    return salted_hmac("rater", f"{id} {rater}", algorithm="sha256").hexdigest()[:32]
