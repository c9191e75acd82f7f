"""The manual says what the product does."""

import re
import shlex
import subprocess

import pytest
from django.core.management import get_commands

from tests.needs import program
from tests.sites import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def text_of(*names):
    return "".join((CHECKOUT / "docs" / name).read_text(encoding="utf-8") for name in names)


@pytest.mark.parametrize("page", [*PAGES, CHECKOUT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")

    assert [page.name for page in PAGES[1:] if page.relative_to(CHECKOUT).as_posix() not in readme] == []


def test_every_setting_and_command_is_in_the_reference():
    source = "".join(
        path.read_text(encoding="utf-8") for path in (CHECKOUT / "rulesite/settings").glob("*.py")
    )
    settings = set(re.findall(r'env\.\w+\(\s*"(\w+)"', source))
    commands = {name for name, app in get_commands().items() if app == "rulesite"}

    assert (
        settings - set(re.findall(r"`(\w+)", text_of("reference/settings.md", "reference/answers.md")))
        == set()
    )
    assert commands - set(re.findall(r"`(\w+)", text_of("reference/commands.md"))) == set()


@pytest.mark.slow
@pytest.mark.models
def test_the_tutorial_runs_as_written(make_site):
    site = make_site(RULESITE_MODELS="on")
    script = "".join(re.findall(r"```sh\n(.*?)```", text_of("tutorial.md"), re.DOTALL))

    done = subprocess.run(
        [program("bash"), "-ec", script.replace("./run", shlex.join(site.program))],
        env=site.env,
        cwd=site.folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )

    assert done.returncode == 0, done.stderr
    for promised in ("hand limit of seven", "is banned", "cited as 4.2", "1 edited", "has changed since"):
        assert promised in done.stdout
