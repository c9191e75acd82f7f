"""What the source imports, `pyproject.toml` asks for. Another library's needs may change at any release."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.sites import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
OURS = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]


def name_in(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_source_imports_is_declared():
    declared = set(map(name_in, PROJECT["project"]["dependencies"]))
    provided = {module for module, by in packages_distributions().items() if declared & set(map(name_in, by))}
    allowed = {*provided, *OURS, *sys.stdlib_module_names}

    undeclared = {
        module: path.relative_to(CHECKOUT).as_posix()
        for package in OURS
        for path in (CHECKOUT / package).rglob("*.py")
        for module in imported(path)
        if module not in allowed
    }

    assert undeclared == {}
