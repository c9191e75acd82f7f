"""One page on which editors label, order and hide all the stats of a game's cards."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.actions.stats import save_stats
from corpus.admin.forms import dress, likely_game
from corpus.admin.pages import Link, act_once, admin_url, counted, page, shorten
from corpus.admin.roles import games_of
from corpus.errors import RulesiteError
from corpus.folding import fingerprint
from corpus.models import Card, Role, Stat
from corpus.stats import Stats, written
from corpus.waiting import Busy


class StatForm(forms.ModelForm):
    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 1)

    class Meta:
        model = Stat
        fields = ["label", "kind", "order", "hidden"]


def stats_view(request: HttpRequest) -> HttpResponse:
    games = games_of(request, Role.EDITOR)
    if not games:
        raise Http404
    if (game := likely_game(request, games)) is None:
        links = [Link(one.name, admin_url(Card, "stats", game=one.pk)) for one in games]
        return page(request, "stats", "Stats", opts=Card._meta, games=links)
    rows = []
    for stat, example in Stats(game).every():
        prefix = fingerprint(stat.name)[:12]
        data = request.POST if f"{prefix}-seen" in request.POST else None
        form = StatForm(data, instance=stat, prefix=prefix, initial={"seen": stat.version})
        dress(form, request)
        rows.append((form, shorten(written(example), 60)))
    sent = [form for form, _ in rows if form.is_bound]
    if sent and all(form.is_valid() for form in sent):
        changed = [form for form in sent if {*form.changed_data} - {"seen"}]
        for form in changed:
            form.instance.version = form.cleaned_data["seen"]

        def save() -> HttpResponse:
            save_stats([form.instance for form in changed], by=request.user)
            messages.success(request, f"Changed {counted(len(changed), 'stat')}.")
            return HttpResponseRedirect(request.get_full_path())

        try:
            return act_once(request, save)
        except Busy as error:
            messages.error(request, str(error))
        except RulesiteError as error:
            messages.error(request, f"{error} Nothing was saved.")
            return HttpResponseRedirect(request.get_full_path())
    return page(request, "stats", f"Stats of {game.name}", opts=Card._meta, rows=rows)
