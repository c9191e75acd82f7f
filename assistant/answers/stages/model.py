"""A language model writes the answer from the evidence. If it cannot, the next stage quotes the book."""

from collections.abc import Generator

from assistant.answers.budget import admit
from assistant.answers.inquiry import Inquiry, ModelFailure
from assistant.answers.result import Answer, Event


def answer(inquiry: Inquiry, *, search_first: bool = True) -> Generator[Event, None, Answer | None]:
    if not inquiry.use_model:
        return None
    # Imported here because the SDK takes a second to load, and most commands never need it.
    from assistant.answers.confidence import is_weak
    from assistant.answers.writing.conversation import Conversation

    found = (yield from inquiry.search()) if search_first else None
    try:
        if not admit(inquiry.visitor):
            raise ModelFailure("You have had today's share of written answers")
        return (yield from Conversation(inquiry).run(found, is_weak=bool(found and is_weak(found))))
    except ModelFailure as failure:
        inquiry.failure, inquiry.lasting = failure, False
        inquiry.notices.append(f"{failure}, so this is quoted from the rules.")
        yield inquiry.step("fallback", str(failure))
        return None
