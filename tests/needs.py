"""What a test needs from the machine. Without it the test is skipped, except in CI, where all must run."""

import os
import shutil
import subprocess

import pytest


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"needs {what}")


def program(*names):
    """The path of the first of these that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return missing(names[0])


def tesseract(*languages):
    """With the data for English, and for these languages."""
    listed = subprocess.check_output([program("tesseract"), "--list-langs"], encoding="utf-8").split()
    for language in {"eng", *languages} - set(listed):
        missing(f"Tesseract's data for {language}")
