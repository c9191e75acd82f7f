"""Reading a page as a fan does, without a browser."""

import re
from urllib.parse import urljoin

from django.core.cache import cache
from lxml import html


class Page:
    def __init__(self, client, response):
        self.client, self.response, self.status = client, response, response.status_code
        self.url = response.wsgi_request.get_full_path()
        self.root = html.document_fromstring(response.text or "<p></p>")

    def all(self, selector):
        """Takes tags and classes, as in "main .rule a.ref"."""
        steps = []
        for step in selector.split():
            tag, *classes = step.split(".")
            tests = "".join(f"[contains(concat(' ', @class, ' '), ' {name} ')]" for name in classes)
            steps.append(f"//{tag or '*'}{tests}")
        return self.root.xpath("".join(steps))

    def texts(self, selector):
        return [" ".join(found.text_content().split()) for found in self.all(selector)]

    def text(self, selector="main"):
        [text] = self.texts(selector)
        return text

    def link(self, words):
        """The address of the first link with these words, outside the frame of the site."""
        links = self.all("main a") + self.all("a")
        return next(link.get("href") for link in links if words in " ".join(link.text_content().split()))

    def follow(self, words, **headers):
        return visit(self.client, urljoin(self.url, self.link(words)), **headers)

    def submit(self, selector, headers=None, **typed):
        [form] = self.all(selector)
        fields = {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value)
        send = self.client.post if form.method == "POST" else self.client.get
        return Page(self.client, send(form.action or self.url, fields | typed, follow=True, headers=headers))


def visit(client, url, **headers):
    return Page(client, client.get(url, follow=True, headers=headers))


def crawl(client, *starts, skip="^$"):
    """Every response that the links and GET forms lead to from these addresses, by address."""
    found, waiting = {}, list(starts)
    while waiting:
        url = waiting.pop()
        if url in found or re.search(skip, url) or not url.startswith(("/games/", "/sitemap")):
            continue
        cache.clear()  # A crawl is quicker than the rate limits allow.
        found[url] = response = client.get(url)
        if response.status_code == 302:
            waiting.append(response["Location"])
        elif response["Content-Type"].startswith("text/html"):
            addresses = Page(client, response).root.xpath(
                "//a/@href | //img/@src | //form[not(@method)]/@action"
            )
            waiting += [urljoin(url, address).partition("#")[0] for address in addresses]
    return found
