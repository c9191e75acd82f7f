"""What a fan's submission may repeat."""

from collections.abc import Sequence
from heapq import nlargest

from assistant.search.languages import languages_of
from assistant.search.meaning import embed_texts
from corpus.models import Game
from rulings.models import Ruling, Submission

SHORTLIST, MOST = 6, 3
SAME_WORDS = 0.55  # the share of their keywords that two texts have in common
SAME_MEANING = 0.72  # a cosine

Earlier = Ruling | Submission


def likely_duplicates(game: Game, submissions: Sequence[Submission]) -> dict[int, list[Earlier]]:
    """For each, the rulings and other submissions that are most like it. Shared words nominate them."""
    known: list[Earlier] = [
        *game.rulings.exclude(status=Ruling.Status.SUPERSEDED).defer("imported"),
        *game.submissions.exclude(status=Submission.Status.ACCEPTED).order_by("-pk")[:1000],
    ]
    languages = languages_of(game.pk)
    stems = {one: [languages.keyword_stems(text) for text in _texts(one)] for one in {*known, *submissions}}

    def overlap(one: Earlier, other: Earlier) -> float:
        return max(2 * len(a & b) / (len(a) + len(b) or 1) for a in stems[one] for b in stems[other])

    nominated = {
        new: nlargest(
            SHORTLIST, ((overlap(new, old), at) for at, old in enumerate(known) if _rivals(new, old))
        )
        for new in submissions
    }
    compared = [*submissions, *(known[at] for found in nominated.values() for share, at in found if share)]
    texts = list({_texts(one)[0] for one in compared})
    vectors = embed_texts(texts, languages.embedding_model) if len(texts) > 1 else None
    vector = dict(zip(texts, () if vectors is None else vectors, strict=False))

    def alike(one: Earlier, other: Earlier, share: float) -> bool:
        if share >= SAME_WORDS or not (share and vector):
            return share >= SAME_WORDS
        return bool(vector[_texts(one)[0]] @ vector[_texts(other)[0]] >= SAME_MEANING)

    return {
        new.pk: [known[at] for share, at in found if alike(new, known[at], share)][:MOST]
        for new, found in nominated.items()
    }


def _rivals(new: Submission, old: Earlier) -> bool:
    """A report can only repeat another report."""
    kind = old.kind if isinstance(old, Submission) else Submission.Kind.RULING
    return old != new and kind == new.kind


def _texts(item: Earlier) -> list[str]:
    body = item.answer if isinstance(item, Ruling) else item.text
    return [text[:600] for text in (item.question, body) if text] or [""]
