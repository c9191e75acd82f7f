"""The `rulesite` command. `./run X` and `manage.py X` come here too."""

import io
import os
import sys
from collections.abc import Sequence

from rulesite import __version__

# Django's own commands that use the database. Ours set the site up through `SiteCommand`.
_NEED_A_SITE = {"createsuperuser", "changepassword", "shell", "dbshell", "clearsessions", "dumpdata"}


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments in (["--version"], ["version"]):
        print(f"rulesite {__version__}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "start")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # On Windows a pipe would get the ANSI code page.
    os.environ["DJANGO_SETTINGS_MODULE"] = "rulesite.settings"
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


def _overview() -> str:
    from django.core.management import get_commands, load_command_class

    ours = sorted(name for name, app in get_commands().items() if app == "rulesite")
    lines = [f"  {name:<10} {load_command_class('rulesite', name).help}" for name in ours]
    return "\n".join(
        [
            "Usage: rulesite COMMAND [options]. With no command, it starts the site.",
            "",
            *lines,
            "",
            "`rulesite COMMAND --help` lists a command's options. Django's own commands work too, such as",
            "createsuperuser, changepassword and check.",
        ]
    )
