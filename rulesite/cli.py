"""The `rulesite` command. `./run X` and `manage.py X` come here too."""

import atexit
import gc
import importlib.util
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from rulesite import __version__

# Django's own commands that use the database. Ours set the site up through `SiteCommand`.
_NEED_A_SITE = {
    "createsuperuser",
    "changepassword",
    "shell",
    "dbshell",
    "clearsessions",
    "dumpdata",
    "migrate",
}


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments in (["--version"], ["version"]):
        print(f"rulesite {__version__}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "start")
    if arguments[0] == "test":
        sys.exit(_run_tests(arguments[1:]))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # On Windows a pipe would get the ANSI code page.
    os.environ["DJANGO_SETTINGS_MODULE"] = "rulesite.settings"
    gc.set_threshold(50_000)  # At the default of 700, a tenth of an import goes on looking for cycles.
    atexit.register(gc.freeze)  # Another tenth would go on taking the libraries apart as the process ends.
    try:
        _dispatch(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again on exit.
        sys.exit(141)


def _dispatch(arguments: list[str]) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from corpus.errors import RulesiteError
    from rulesite.failures import explained

    try:
        with explained():
            django.setup()
            if arguments in (["help"], ["-h"], ["--help"]):
                print(_overview())
                return
            if arguments[0] in _NEED_A_SITE:
                from rulesite.setting_up import set_up_site

                set_up_site()
            execute_from_command_line(["rulesite", *arguments])
    except (ImproperlyConfigured, RulesiteError) as error:
        sys.exit(f"Error: {error}")


def _run_tests(arguments: list[str]) -> int:
    checkout = Path(__file__).resolve().parent.parent
    if not (checkout / "tests").is_dir() or not importlib.util.find_spec("pytest"):
        sys.exit("Error: the tests run in a checkout of the source, with ./run test.")
    folder = Path.cwd() if Path.cwd().is_relative_to(checkout / "tests") else checkout
    pytest = [sys.executable, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    return subprocess.run([*pytest, *arguments], cwd=folder, check=False).returncode


def _overview() -> str:
    from django.core.management import get_commands, load_command_class

    ours = sorted(name for name, app in get_commands().items() if app == "rulesite")
    lines = [f"  {name:<10} {load_command_class('rulesite', name).help}" for name in ours]
    return "\n".join(
        [
            "Usage: rulesite COMMAND [options]. With no command, it starts the site.",
            "",
            *lines,
            "  test       Run the tests, in a checkout. Add --all for the slow ones too.",
            "",
            "`rulesite COMMAND --help` lists a command's options. Django's own commands work too, such as",
            "createsuperuser, changepassword and check.",
        ]
    )
