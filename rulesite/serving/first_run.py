"""What a new site does for itself: the demo, and an account to log in with."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from corpus.models import Game
from rulesite.models import Milestone


def load_demo_once() -> bool:
    """Only into a site with no games. Once deleted, it stays deleted."""
    if Game.objects.exists():
        return False
    from rulesite.demo import load_demo

    with transaction.atomic():
        _, first = Milestone.objects.get_or_create(name="demo")
        if first:
            load_demo()
    return first


@contextmanager
def first_account() -> Iterator[tuple[str, str] | None]:
    """The name and password of a new administrator, if the site has none. Show them inside the block."""
    with transaction.atomic():
        if (
            User.objects.filter(is_superuser=True).exists()
            or not Milestone.objects.get_or_create(name="admin")[1]
        ):
            yield None
            return
        name = f"admin-{secrets.token_hex(2)}" if User.objects.filter(username="admin").exists() else "admin"
        password = secrets.token_hex(10)
        User.objects.create_superuser(name, password=password)
        yield name, password


def is_first_password(user: User, password: str) -> bool:
    """Told by its shape, so that it is known on a site that any release set up, or that was restored."""
    return bool(re.fullmatch(r"admin(-[0-9a-f]{4})? [0-9a-f]{20}", f"{user.username} {password}"))
