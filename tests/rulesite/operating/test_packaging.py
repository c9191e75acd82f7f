"""An installed Rulesite does the main job from outside the checkout."""

import os
import re
import site as installed
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.needs import missing
from tests.sites import CHECKOUT

pytestmark = pytest.mark.slow

RULES = "1.1 Each player draws five cards.\n\n1.2 The youngest player goes first.\n"


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def programs(tmp_path):
    """Of a new virtual environment."""
    venv.create(tmp_path / "venv", with_pip=True)
    return tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")


def do_the_main_job(site, programs):
    site.program = [str(programs / "rulesite")]
    site.env.pop("PYTHONPATH", None)
    assert site.python("import rulesite; print(rulesite.__file__)").startswith(str(programs.parent))
    site.run("init", "template")
    site.run("validate", "template")
    site.start(demo=True)
    site.run("ingest", site.write("rules.txt", RULES), "--game", "cards")
    assert "youngest" in site.run("ask", "Who goes first?", "--game", "cards")
    for page in ("/games/chess/", "/games/cards/ask?q=Who+goes+first", "/admin/login/", "/api/docs"):
        response = site.http.get(page, follow_redirects=True)
        files = re.findall(r'(?:src|href)="(/static/[^"]+)"', response.text)
        assert (response.status_code, bool(files)) == (200, True)
        assert {site.http.get(file).status_code for file in files} == {200}


def test_the_wheel_with_the_libraries_that_it_asks_for(real_site, programs, tmp_path):
    call(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        tops = {Path(name).parts[0] for name in archive.namelist() if ".dist-info" not in name}
    assert tops == {"rulesite", "corpus", "rulings", "importing", "assistant", "mcp_bridge"}

    call(
        programs / "pip",
        "install",
        "--no-compile",
        "--require-hashes",
        "-r",
        CHECKOUT / "requirements/main.lock",
    )
    call(programs / "pip", "install", "--no-index", wheel)

    do_the_main_job(real_site, programs)


def test_an_install_from_a_git_address(real_site, programs):
    if not (CHECKOUT / ".git").exists():
        missing("a git checkout")
    call(programs / "pip", "install", "--no-deps", f"git+{CHECKOUT.as_uri()}")
    # The other test installs the libraries. This one borrows those of the tests.
    [packages] = programs.parent.glob("**/site-packages")
    (packages / "borrowed.pth").write_text(
        "\n".join(installed.getsitepackages([sys.prefix])), encoding="utf-8"
    )

    do_the_main_job(real_site, programs)
