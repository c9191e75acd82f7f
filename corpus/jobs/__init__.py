"""Background work. A job is a row, so it is committed with the change that needs it and outlives a crash."""

from corpus.jobs.queue import enqueue, enqueue_once, retry_job
from corpus.jobs.registry import handler
from corpus.jobs.running import drain

__all__ = ["drain", "enqueue", "enqueue_once", "handler", "retry_job"]
