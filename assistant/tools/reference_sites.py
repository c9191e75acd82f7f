"""Reading the websites that a game's owner lists, and no others."""

import hashlib
import posixpath
import re
import time
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote, unquote

import httpx2
from django.core.cache import cache
from django.utils.text import slugify
from protego import Protego
from pydantic import Field

from assistant.citations import Citation
from assistant.counters import take
from assistant.lookups.card_names import card_meant
from assistant.lookups.scope import Scope
from assistant.models import ReferenceSite
from assistant.tools.definition import Call, tool
from assistant.tools.replies import Reply
from corpus.access import require
from corpus.actions.items import delete_item, save_item
from corpus.actors import Actor
from corpus.errors import Forbidden, InvalidInput, Throttled
from corpus.fetch import USER_AGENT, FetchError, fetch
from corpus.models import Role

TIMEOUT = 8.0
MAX_BYTES = 1_000_000
MAX_TEXT = 100_000
CONTENT_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")
CACHE_SECONDS = 3600
PAGES_A_MINUTE = 10  # from one site, for all readers together


class Page(Reply):
    url: str
    title: str = ""
    text: str


def save_reference_site(site: ReferenceSite, *, by: Actor) -> ReferenceSite:
    require(by, Role.OWNER, site.game)
    return save_item(site, by=by)


def delete_reference_site(site: ReferenceSite, *, by: Actor) -> None:
    require(by, Role.OWNER, site.game)
    delete_item(site, by=by)


@tool("Reading a reference site", outside=True, takes=("game",))
def read_reference(
    call: Call,
    url: Annotated[
        str, Field(max_length=1000, description="A page's https address, or a site's for `card`.")
    ],
    card: Annotated[str | None, Field(description="Read this card's page on that site, by its name.")] = None,
) -> Page:
    """Use this only once the rules have given no answer. Returns the text of a page on a listed reference
    site. Any other address, and any page that the site keeps from robots, is an error.
    """
    sites = list(call.scope.game.reference_sites.all())
    if card:
        url = _card_page(call.scope, _site_of(sites, url), card)
    _site_of(sites, url)
    key = f"page:{call.scope.game.pk}:{call.scope.game.stamp}:{_digest(url)}"
    if not (found := cache.get(key)):
        found = _download(sites, url)
        cache.set(key, found, CACHE_SECONDS)
    address, title, text = found
    site = _site_of(sites, address)
    source = Citation(
        kind="page",
        title=title,
        label=f"{site.name} ({'official' if site.official else 'unofficial'} site)",
        tag=f"[{re.sub(r'[][]', '', site.name)}]",
        quote=text,
        url=address,
        authority="official" if site.official else "community",
        source_name=site.name,
        source_url=address,
    )
    return Page(url=address, title=title, text=text).citing(source)


def _site_of(sites: Sequence[ReferenceSite], url: str) -> ReferenceSite:
    try:
        target = httpx2.URL(url.strip())
        host = target.netloc.decode("ascii").lower()
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise InvalidInput(f"That is not a valid address: {error}") from None
    if target.scheme != "https" or target.userinfo:
        raise Forbidden("Only https addresses with no user name or password may be read.")
    covering = [site for site in sites if site.covers(host)]
    if not covering:
        raise Forbidden(f"{host} is not a listed site. These are: {', '.join(site.host for site in sites)}.")
    # As a server would read it: "/a/%2e%2e//Forum" is under "/forum".
    path, _, query = unquote(unquote(target.raw_path.decode("ascii"))).replace("\\", "/").partition("?")
    whole = posixpath.normpath("/" + re.sub(";[^/]*", "", path).lstrip("/"))
    for start in (start.lower() for site in covering for start in site.disallowed_paths):
        if f"{whole}/".lower().startswith(start) or f"{whole}?{query}".lower().startswith(start):
            raise Forbidden(f"Pages under {start} on {host} may not be read.")
    return max(covering, key=lambda site: len(site.host))


def _card_page(scope: Scope, site: ReferenceSite, name: str) -> str:
    if not site.card_url:
        raise InvalidInput(f"{site.name} has no address pattern for {scope.game.piece_name_plural}.")
    card = card_meant(scope, name)
    values = {"name": card.name, "slug": slugify(card.name), "id": card.code}
    return re.sub(r"\{(name|slug|id)\}", lambda place: quote(values[place[1]], safe=""), site.card_url)


def _download(sites: Sequence[ReferenceSite], url: str) -> tuple[str, str, str]:
    """The page's final address, its title and its text."""
    from importing.decoding import decode
    from importing.documents.readers.html import read_html

    def permit(address: str) -> None:
        site = _site_of(sites, address)
        if not take(f"site:{_digest(site.host)}:{int(time.time()) // 60}", 1, PAGES_A_MINUTE):
            raise Throttled(f"{site.name} has been read too often in the last minute.", 60)
        if not Protego.parse(_robots(sites, httpx2.URL(address))).can_fetch(address, USER_AGENT):
            raise Forbidden(f"The robots.txt of {site.name} does not allow reading that page.")

    page = fetch(
        url, max_bytes=MAX_BYTES, timeout=TIMEOUT, max_redirects=1, check=permit, content_types=CONTENT_TYPES
    )
    is_html = "html" in page.content_type
    text = decode(page.name, page.data)
    if not is_html:
        return page.url, "", text[:MAX_TEXT]
    document = read_html(page.name, text)
    return page.url, document.title[:200], "\n\n".join(line.text for line in document.lines)[:MAX_TEXT]


def _robots(sites: Sequence[ReferenceSite], page: httpx2.URL) -> str:
    """With no such file everything is allowed, and with one that cannot be read nothing is."""
    address = str(page.join("/robots.txt"))

    def stays_listed(redirected: str) -> None:
        if redirected != address:
            _site_of(sites, redirected)

    key = f"robots:{_digest(address)}"
    if (rules := cache.get(key)) is None:
        try:
            found = fetch(
                address, max_bytes=MAX_BYTES, timeout=TIMEOUT / 2, max_redirects=1, check=stays_listed
            )
            rules = found.data.decode("utf-8-sig", "replace")
        except FetchError as error:
            if error.answered == 429 or not 400 <= error.answered < 500:
                raise
            rules = ""
        cache.set(key, rules, CACHE_SECONDS)
    return rules


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
