"""An editor at the admin, without a browser: opening pages and sending their forms as a browser would."""

from urllib.parse import urljoin

import lxml.html
from django.contrib.auth.models import User
from django.test import Client

from tests.making import add_member


def words(element):
    return " ".join(element.text_content().split())


class Page:
    def __init__(self, desk, response):
        self.desk, self.response, self.status = desk, response, response.status_code
        self.url = response.wsgi_request.get_full_path()
        self.html = lxml.html.fromstring(response.content.decode() or "<p></p>")

    def texts(self, path):
        return [words(found) for found in self.html.xpath(path)]

    def of_class(self, name):
        return [words(found) for found in self.html.find_class(name)]

    @property
    def text(self):
        return self.texts("//*[@id='main']")[0]

    @property
    def messages(self):
        return self.texts("//*[@id='main']/div/div/ul/li")

    @property
    def errors(self):
        said = self.texts("//ul[contains(@class, 'errorlist')]/li | //form//*[contains(@class, 'errornote')]")
        return [error for error in said if not error.startswith("Please correct")]

    @property
    def rows(self):
        return [
            [words(cell) for cell in row.xpath("th | td[not(.//input)]")]
            for row in self.html.xpath("//table[@id='result_list']//tbody/tr")
        ]

    def value(self, name):
        [form] = self.html.xpath(f"//form[.//*[@name='{name}']]")
        return "\n".join(value.removeprefix("\n") for key, value in form.form_values() if key == name)

    def follow(self, label):
        link = next(one for one in self.html.xpath("//*[@id='page']//a") if words(one).endswith(label))
        return self.desk.open(urljoin(self.url, link.get("href")))

    def press(self, label, nth=0, **changes):
        """Send the form of the button with this label. A change to None leaves the field out."""
        button = [one for one in self.html.xpath("//button") if words(one).endswith(label)][nth]
        [form] = button.xpath("ancestor::form") or self.html.xpath(f"//form[@id='{button.get('form')}']")
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        if button.get("name"):
            data[button.get("name")] = button.get("value", "")
        data = {name: value for name, value in (data | changes).items() if value is not None}
        return self.desk.post(urljoin(self.url, button.get("formaction") or form.get("action", "")), **data)

    def save(self, **changes):
        return self.press("Save", **changes)


class Desk:
    def __init__(self, user=None):
        self.user, self.client = user, Client()
        if user:
            self.client.force_login(user)

    def open(self, url, **query):
        return Page(self, self.client.get(_absolute(url), query or None, follow=True))

    def post(self, url, /, **data):
        return Page(self, self.client.post(_absolute(url), data, follow=True))

    def edit(self, item, view="change"):
        return self.open(address(item, view))

    def act(self, model, action, items, **data):
        """Run one of a list's bulk actions."""
        url = f"{model._meta.app_label}/{model._meta.model_name}/"
        return self.post(url, action=action, _selected_action=[item.pk for item in items], **data)

    def share_login(self, page, live_server):
        """Log a real browser in as this editor."""
        session = self.client.cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

    def choices(self, kind, game, term):
        found = self.client.get(f"/admin/{kind}/choices/", {"game": game.pk, "term": term}).json()
        return [choice["text"] for choice in found["results"]]


def address(item, view="change"):
    return f"/admin/{item._meta.app_label}/{item._meta.model_name}/{item.pk}/{view}/"


def desk(game, role="editor", username=None):
    return Desk(add_member(game, role, username))


def administrator():
    return Desk(User.objects.create_superuser("root", password="password"))


def _absolute(url):
    return urljoin("/admin/", url)
