"""What the studio's forms share: choosing a game and a book, and a list of radio buttons."""

from typing import Any

from django import forms
from django.http import HttpRequest

from corpus.access import may_add_games
from corpus.actions.games import create_game
from corpus.actions.items import InvalidItem
from corpus.admin.forms import AskingForm, likely_game
from corpus.admin.roles import games_of
from corpus.errors import InvalidInput
from corpus.models import Book, Game
from corpus.naming import MAX_SLUG, slug_for

NEW = "new"


class Radios(forms.RadioSelect):
    def __init__(self) -> None:
        super().__init__({"class": "st-radios"})


class DestinationForm(AskingForm):
    """Its fields are shown by studio/parts/game.html and book.html."""

    game = forms.ChoiceField(error_messages={"required": "Choose the game."})
    new_game = forms.CharField(label="Name of the game", required=False, max_length=MAX_SLUG)
    visibility = forms.ChoiceField(label="Who can read it", choices=Game.Visibility.choices, required=False)
    book = forms.ChoiceField(required=False)
    new_book = forms.CharField(label="Name of the book", required=False, max_length=MAX_SLUG)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.request = request
        self.games = {str(game.pk): game for game in games_of(request) if not game.archived}
        self.books = {str(book.pk): book for book in Book.objects.filter(game__in=self.games.values())}
        games: list[Any] = [(key, game.name) for key, game in self.games.items()]
        games += [(NEW, "A new game…")] * may_add_games(request.user)
        books = [
            (game.name, [(key, book.name) for key, book in self.books.items() if book.game_id == game.pk])
            for game in self.games.values()
        ]
        offer(self, "game", [("", "Choose…"), *games])
        offer(self, "book", [("", "The game’s main book"), *books, (NEW, "A new book…")])
        self.fields["book"].widget.attrs["data-games"] = " ".join(
            f"{key}:{book.game_id}" for key, book in self.books.items()
        )
        book = self.books.get(request.GET.get("book", ""))
        game = book.game if book else likely_game(request, list(self.games.values()))
        only_demos = all(game.is_demo for game in self.games.values()) and may_add_games(request.user)
        is_named = book or request.GET.get("game")
        self.initial = {
            "game": NEW if only_demos and not is_named else game and game.pk,
            "book": book and book.pk,
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("game", "book"):
            if data.get(name) == NEW and f"new_{name}" in data:
                try:
                    slug_for(data[f"new_{name}"], name)
                except InvalidInput as error:
                    self.add_error(f"new_{name}", str(error) if data[f"new_{name}"] else "Give its name.")
        if "game" in data and (book := self.chosen_book()) and str(book.game_id) != data["game"]:
            self.add_error("book", "That book belongs to another game.")
        return data

    def chosen_book(self) -> Book | None:
        return self.books.get(self.cleaned_data.get("book", ""))

    def settle_game(self) -> Game:
        """Adds the game if it is new, so call it in the transaction that uses it."""
        data = self.cleaned_data
        if data["game"] != NEW:
            return self.games[data["game"]]
        game = Game(name=data["new_game"], slug=slug_for(data["new_game"], "game"), is_unopened=True)
        game.visibility = data["visibility"] or game.visibility
        try:
            return create_game(game, by=self.request.user)
        except InvalidItem:
            raise InvalidItem({"new_game": ["That name is taken. Choose another."]}) from None


def offer(form: forms.BaseForm, name: str, choices: Any) -> None:
    field: Any = form.fields[name]
    field.choices = choices
