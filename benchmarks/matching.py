"""Matching two editions against importing one, in CPU time within one run, and the share of right matches.

python -m benchmarks.matching OLD_EDITION NEW_EDITION
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

SEEDS = 10
REVISIONS = {
    "a fifth of the rules reworded": {},
    "three fifths reworded, more heavily": {"reworded": 0.6, "words_changed": 0.35},
    "every rule reworded, a tenth moved": {"reworded": 1.0, "words_changed": 0.2, "moved": 0.1},
}


def measure(old_path: Path, new_path: Path) -> bool:
    from corpus.actors import OPERATOR
    from corpus.matching import Item, match_sections
    from corpus.tree import tree_of
    from importing.files import import_files
    from importing.options import Options
    from importing.paths import read_file
    from importing.run import ImportRun
    from rulesite.setting_up import set_up_site
    from tests.corpus.matching.revising import revise, share_right

    def first_import(path: Path, game: str) -> tuple[list[Item], float]:
        """Into a game of its own, so that it matches nothing. Indexing is not counted."""
        run = ImportRun(path.name, Options(game=game), by=OPERATOR)
        start = time.process_time()
        import_files(run, [read_file(path)])
        seconds = time.process_time() - start
        assert run.edition
        rules = tree_of(run.edition).rules
        return [Item(r.ref, r.title, r.printed, r.parent.ref if r.parent else None) for r in rules], seconds

    set_up_site()
    old, _ = first_import(old_path, "old")  # This one also pays for loading the readers.
    new, importing = first_import(new_path, "new")
    start = time.process_time()
    matches = match_sections(old, new)
    matching = time.process_time() - start
    print(f"Importing {len(new):,} sections: {importing:.2f} s")
    print(f"Matching them to {len(old):,}: {matching:.2f} s, {len(matches):,} matched")
    print(f"Matching / importing: {matching / importing:.2f} (target: under 1)")
    for name, settings in REVISIONS.items():
        revised = (revise(new, seed, **settings) for seed in range(SEEDS))
        shares = [share_right(match_sections(new, edition), truth) for edition, truth in revised]
        print(
            f"All renumbered, {name}: {sum(shares) / SEEDS:.2%} right (worst of {SEEDS}: {min(shares):.2%})"
        )
    return matching < importing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(RULESITE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="rulesite.settings")
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        import django

        django.setup()
        sys.exit(0 if measure(arguments.old, arguments.new) else 1)


if __name__ == "__main__":
    main()
