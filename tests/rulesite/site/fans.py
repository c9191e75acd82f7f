"""A fan with a real browser, on a real server."""

from axe_playwright_python.sync_playwright import Axe

from tests.servers import eventually

WIDTHS = [375, 1280]


class Fan:
    def __init__(self, page, site, width):
        self.page, self.root, self.width = page, site.url, width
        self.elsewhere = []
        page.set_viewport_size({"width": width, "height": 800})
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.on("request", lambda sent: sent.url.startswith(site.url) or self.elsewhere.append(sent.url))

    def open(self, path):
        self.page.goto(self.root + path)
        self.look()

    def go(self, words, within="main"):
        with self.page.expect_navigation():
            self.page.locator(within).get_by_role("link", name=words).first.click()
        self.look()

    def press(self, words):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=words, exact=True).first.click()
        self.look()

    def ask(self, question):
        self.page.fill("#q", question)
        self.press("Ask")

    def tab_to(self, selector):
        for _ in range(80):
            self.page.keyboard.press("Tab")
            if self.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"the keyboard does not reach {selector}")

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    def clipboard(self):
        """What was copied since the last look. The word "Copied" shows too briefly to be waited for."""
        copied = eventually(lambda: self.page.evaluate("navigator.clipboard.readText()"), what="a copy")
        self.page.evaluate("navigator.clipboard.writeText('')")
        return copied

    def look(self):
        """What must hold of every page, in whatever state it is."""
        page = self.page
        assert page.evaluate("document.documentElement.scrollWidth") <= self.width, page.url
        assert self.elsewhere == []
        faults = [
            (found["id"], found["nodes"][0]["html"])
            for found in Axe().run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        assert faults == [], page.url
