"""What preparing a game's questions would cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from assistant.language_model import model_name
from assistant.language_model.cost import Tokens
from assistant.preparing import prompt
from assistant.preparing.lacking import Subject, lacking_questions
from corpus.models import Game

QUESTION_TOKENS = 80  # for one passage: three or four questions
THINKING_TOKENS = 1000  # for one request to Claude
MOST_REPLY_TOKENS = 8192
OVERRUN = 2  # A run stops at this many times its estimate.


@dataclass(frozen=True)
class Estimate:
    subjects: Sequence[Subject]
    requests: int
    tokens: Tokens

    @property
    def allowance(self) -> int:
        """At least one long reply, so that a small run can still try a passage again."""
        return max(OVERRUN * self.tokens.cost, Tokens(output=MOST_REPLY_TOKENS).cost)

    def __str__(self) -> str:
        tokens, count = self.tokens, len(self.subjects)
        lack = "1 passage lacks" if count == 1 else f"{count:,} passages lack"
        model = model_name() if settings.ANSWER_API_KEY else "A language model"
        work = (
            f"{lack} questions. {model} would read about {tokens.input:,} tokens and write "
            f"about {tokens.output:,}, in {self.requests:,} request{'s' * (self.requests != 1)}"
        )
        if settings.ANSWER_MODEL_IS_LOCAL:
            return f"{work} to the server at RULESITE_LOCAL_MODEL_URL."
        return (
            f"{work}. That costs about {dollars(tokens.cost)}, at ${settings.TOKEN_PRICE:g} "
            f"for a million tokens read. It stops if it reaches {dollars(self.allowance)}."
        )


def estimate(game: Game) -> Estimate:
    subjects = lacking_questions(game)
    sizes = [
        prompt.tokens_in(prompt.SYSTEM, prompt.message(game, one)) for one in prompt.batches(game, subjects)
    ]
    thinking = 0 if settings.ANSWER_MODEL_IS_LOCAL else THINKING_TOKENS * len(sizes)
    tokens = Tokens(input=sum(sizes), output=QUESTION_TOKENS * len(subjects) + thinking)
    return Estimate(subjects, len(sizes), tokens)


def dollars(cost: int) -> str:
    """`cost` is as `Tokens.cost`."""
    amount = cost * settings.TOKEN_PRICE / 1_000_000
    return f"${max(amount, 0.01) if amount else 0:,.2f}"
