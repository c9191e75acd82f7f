from django.test import Client

from corpus.actions.tokens import issue_token
from tests.making import add_member


class Api:
    """Calls under one game's address, as the public or with a user's token."""

    def __init__(self, game, user=None):
        self.game, self.user = game, user
        self.root = f"/api/v1/games/{game.slug}/"
        headers = {"Authorization": f"Bearer {issue_token(user, 'Test', by=user)[1]}"} if user else {}
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def with_role(self, role):
        return Api(self.game, add_member(self.game, role))

    def get(self, path, status=200, **query):
        return self._checked(self.client.get(self._address(path), query), status)

    def post(self, path, status=200, /, **body):
        return self._checked(self.client.post(self._address(path), body, "application/json"), status)

    def patch(self, path, status=200, /, **body):
        return self._checked(self.client.patch(self._address(path), body, "application/json"), status)

    def results(self, path, **query):
        return self.get(path, **query)["results"]

    def _address(self, path):
        return path if path.startswith(("/", "http")) else self.root + path

    def _checked(self, response, status):
        assert response.status_code == status, response.content
        return response.json()["error"] if status >= 400 else response.json()
