import sys
import time
from argparse import ArgumentParser
from typing import Any

from assistant.language_model import model_obstacle
from assistant.preparing.estimate import estimate
from assistant.preparing.runs import jobs_of, outcome, preparation_of, start_preparing, stop_preparing
from corpus.actors import OPERATOR
from corpus.errors import RulesiteError
from corpus.jobs.running import attempt
from corpus.models import Game, Job
from corpus.naming import find_game
from rulesite.management.base import SiteCommand, progress_bar

POLL_SECONDS = 0.2
WITHOUT_A_MODEL = "An editor's own agent can write them over MCP, with the prompt prepare_questions."


class Command(SiteCommand):
    help = "Have the language model write the questions that fans would ask, for passages that lack them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", help="may be left out where there is only one")
        parser.add_argument("--dry-run", action="store_true", help="give the cost, and spend nothing")
        parser.add_argument("--yes", action="store_true", help="in a terminal, do not ask before starting")

    def handle(self, **options: Any) -> None:
        game = find_game(options["game"], OPERATOR)
        needed, obstacle = estimate(game), model_obstacle(game)
        if not needed.subjects:
            self.say(f"{game.slug}: no passage lacks questions.")
            return
        self.say(f"{game.slug}: {needed}")
        self.stdout.flush()
        if obstacle:
            refusal = f"Questions cannot be prepared: {obstacle}. {WITHOUT_A_MODEL}"
            if not options["dry_run"]:
                raise RulesiteError(refusal)
            self.warn(refusal)
        if options["dry_run"] or not (options["yes"] or _is_agreed()):
            self.say("Nothing was sent.")
            return
        start_preparing(game, needed, by=OPERATOR)
        try:
            problem = self._follow(game)
        except KeyboardInterrupt:
            stop_preparing(game, by=OPERATOR)  # Otherwise the site's own workers would go on spending.
            raise
        run = preparation_of(game)
        self.say(outcome(run))
        self.index([game])
        if problem or run.failed:
            raise RulesiteError(f"{problem} Run the same command again to do the rest.".strip())

    def _follow(self, game: Game) -> str:
        """Do the run's jobs here, or wait for the worker that has one. Returns why it ended early."""
        with progress_bar() as progress:
            while job := jobs_of(game).last():
                run = preparation_of(game)
                progress("Preparing questions for passages", run.settled, run.total)
                if job.status == Job.Status.FAILED:
                    return job.error
                if jobs_of(game).due().filter(pk=job.pk).exists():
                    attempt(job.pk)
                elif not run.waiting:
                    break
                else:
                    time.sleep(POLL_SECONDS)
        return preparation_of(game).problem


def _is_agreed() -> bool:
    """From a script, running the command is the agreement."""
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
