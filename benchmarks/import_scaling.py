"""Import time and memory for a long rulebook and for one ten times as long, as ratios within one run.

python -m benchmarks.import_scaling [txt] [md] [html] [docx] [pdf]

Each import runs in a process of its own, from the file to the stored edition. Indexing is not counted.
Memory is the peak that Python allocates, and the peak size of the process, which includes its libraries.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import psutil

from tests.importing.documents.outline.generating import FORMATS, WORDS, Rule

CHAPTERS = 78  # of 40 rules each: 3,120 rules and 1 MB, as in Magic's Comprehensive Rules
SCALE = 10
ALLOWED = 1.25 * SCALE  # timings on one machine vary by about this much
SUFFIXES = [name.partition(".")[2] for name in FORMATS if name.startswith("book.")]


def long_book(chapters: int) -> list[Rule]:
    luck = random.Random(0)

    def rule(label: str, children: list[Rule]) -> Rule:
        sentences = [" ".join(luck.choices(WORDS, k=17)).capitalize() + "." for _ in range(3)]
        sentences.append(f"See rule {100 + luck.randrange(chapters)}.{luck.randint(1, 10)}.")
        return Rule(label, paragraphs=[" ".join(sentences)], children=children)

    def chapter(number: int) -> Rule:
        rules = [rule(f"{number}.{n}.", [rule(f"{number}.{n}{a}", []) for a in "abc"]) for n in range(1, 11)]
        return Rule(f"{number}.", " ".join(luck.sample(WORDS, 3)).title(), children=rules)

    return [chapter(100 + n) for n in range(chapters)]


def import_file(small: Path, path: Path, traced: bool) -> None:
    """Runs in the child. The small file pays for loading the libraries."""
    from corpus.actors import OPERATOR
    from importing.files import import_files
    from importing.options import Options
    from importing.paths import read_file
    from importing.run import ImportRun
    from rulesite.setting_up import set_up_site

    set_up_site()
    import_files(ImportRun(small.name, Options(game="small"), by=OPERATOR), [read_file(small)])
    if traced:
        tracemalloc.start()
    start = sum(psutil.Process().cpu_times()[:4])  # a PDF's worker processes count too
    run = ImportRun(path.name, Options(game="long"), by=OPERATOR)
    import_files(run, [read_file(path)])
    seconds = sum(psutil.Process().cpu_times()[:4]) - start
    assert run.edition
    print(json.dumps([seconds, tracemalloc.get_traced_memory()[1], run.edition.sections.count()]))


def run_child(small: Path, path: Path, *options: str) -> tuple[float, int, int, int]:
    """CPU seconds, peak bytes allocated if traced, sections, and the process's peak size."""
    command = [sys.executable, "-m", "benchmarks.import_scaling", "--child", str(small), str(path), *options]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        environment = {name: os.environ[name] for name in os.environ.keys() - {"DATABASE_URL", "REDIS_URL"}}
        environment |= {"RULESITE_DATA_DIR": data, "DJANGO_SETTINGS_MODULE": "rulesite.settings"}
        with psutil.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
            size = 0
            while child.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    size = max(size, child.memory_info().rss)
                time.sleep(0.05)
            seconds, allocated, sections = json.loads(child.stdout.read())
    return seconds, allocated, sections, size


def measure(suffix: str, chapters: int) -> tuple[float, int, int]:
    with tempfile.TemporaryDirectory() as folder:
        small, path = Path(folder, f"small.{suffix}"), Path(folder, f"long.{suffix}")
        small.write_bytes(FORMATS[f"book.{suffix}"](long_book(1)))
        path.write_bytes(FORMATS[f"book.{suffix}"](long_book(chapters)))
        seconds, _, sections, size = run_child(small, path)
        allocated = run_child(small, path, "--traced")[1]  # apart, because tracing is slow
    assert sections == chapters * 41, f"{sections:,} sections of {chapters * 41:,} were imported"
    memory = f"{allocated / 2**20:4.0f} MB allocated, process {size / 2**20:4.0f} MB"
    print(f"{suffix:>5}: {sections:>6,} sections, {seconds:6.1f} s, {memory}", flush=True)
    return seconds, allocated, size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", metavar="FORMAT", help=f"any of {', '.join(SUFFIXES)}")
    parser.add_argument("--child", nargs=2, type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--traced", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.formats) - set(SUFFIXES):
        parser.error(f"unknown format: {', '.join(unknown)}")
    if arguments.child:
        import django

        django.setup()
        import_file(*arguments.child, traced=arguments.traced)
        return 0
    worst = 0.0
    for suffix in arguments.formats or SUFFIXES:
        once, tenfold = measure(suffix, CHAPTERS), measure(suffix, CHAPTERS * SCALE)
        ratios = [after / before for before, after in zip(once, tenfold, strict=True)]
        print(
            "{:>5}: book x{}, time x{:.1f}, allocated x{:.1f}, process x{:.1f}".format(suffix, SCALE, *ratios)
        )
        worst = max(worst, *ratios)
    return int(worst > ALLOWED)


if __name__ == "__main__":
    sys.exit(main())
