"""Replies of a model that writes prepared questions, for the loopback server."""

import re
from html import unescape

from tests.fake_claude import says


def chapters(count):
    return {str(n): (f"Topic {n}", f"A player who lands on space {n} scores.") for n in range(1, count + 1)}


def passages_in(request):
    """The text of each, by its id in the request."""
    found = re.findall(
        r'<passage id="(P\d+)"[^>]*>\n(.*?)\n</passage>', request["messages"][0]["content"], re.S
    )
    return {id: unescape(text) for id, text in found}


def lines_for(request):
    return [
        f"{id}: {opening} {' '.join(text.split()[-3:]).rstrip('.')}?"
        for id, text in passages_in(request).items()
        for opening in ("Who says", "Why")
    ]


def writes(request):
    return says("\n".join(lines_for(request)))


def sent(claude):
    """The text of every passage that the model was sent, in order."""
    return [text for request in claude.requests for text in passages_in(request).values()]
