"""Keeping a request in one thread."""

from rulesite.serving.hosts import View


def stay_in_one_thread(get_response: View) -> View:
    """Listed last. It is not async, so Django runs all the middleware above it in the request's thread.

    Otherwise each passes through the event loop twice, and under load every pass is a wait.
    """
    return lambda request: get_response(request)
