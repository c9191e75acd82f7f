from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from corpus.actions.tokens import issue_token, revoke_token
from corpus.actors import OPERATOR
from corpus.errors import NotFound
from corpus.naming import near
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Make an API token that acts with a user's roles, or list or revoke their tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER", help="the account's username")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--name", default="Command line", help="what will use the new token")
        choice.add_argument("--list", action="store_true", help="list the tokens that work")
        choice.add_argument("--revoke", metavar="ID", type=int, help="revoke one, by its id in the list")

    def handle(self, *args: Any, **options: Any) -> None:
        user = User.objects.filter(username=options["user"]).first()
        if user is None:
            similar = near(options["user"], User.objects.values_list("username", flat=True))
            raise NotFound(f"There is no user called “{options['user']}”.", similar)
        working = {token.pk: token for token in user.api_tokens.filter(revoked_at=None).order_by("pk")}
        if options["list"]:
            for token in working.values():
                self.say(f"{token.pk}\t{token.name}\tlast used: {token.last_used_on or 'never'}")
        elif options["revoke"] is not None:
            if options["revoke"] not in working:
                raise NotFound(f"{user} has no token {options['revoke']}. See them with --list.")
            revoke_token(working[options["revoke"]], by=OPERATOR)
            self.say(f"Revoked “{working[options['revoke']]}”.")
        else:
            self.say(issue_token(user, options["name"], by=OPERATOR)[1])
            self.warn("Keep it now: it is not shown again. Send it as “Authorization: Bearer TOKEN”.")
