"""Where a ruling or an erratum stands today."""

from corpus.admin.pages import Link, admin_url, shorten
from corpus.admin.states import DRAFT, State, state_of
from rulings.models import Erratum, Ruling

_HIDDEN: dict[str, State] = {
    Ruling.Status.DRAFT: DRAFT,
    Ruling.Status.IN_REVIEW: State("Hidden", "until it is published"),
    Ruling.Status.WITHDRAWN: State("Hidden", "for all dates"),
}


def ruling_state(ruling: Ruling) -> State:
    if ruling.status == Ruling.Status.SUPERSEDED and not ruling.superseded_by_id:  # as a file may say
        return State("Hidden", "for all dates")
    return _HIDDEN.get(ruling.status) or state_of(ruling.date, ruling.ends_on, known_from=ruling.date)


def erratum_state(erratum: Erratum) -> State:
    start = erratum.effective_date
    return DRAFT if erratum.is_draft else state_of(start, erratum.revoked_date, known_from=start)


def ruling_link(ruling: Ruling) -> Link:
    return Link(shorten(str(ruling), 70), admin_url(ruling), note=str(ruling_state(ruling)))


def erratum_link(erratum: Erratum) -> Link:
    return Link(str(erratum), admin_url(erratum), note=str(erratum_state(erratum)))
