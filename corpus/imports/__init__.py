"""What every import shares: its options, its report, its one transaction and the journal that undoes it."""

from corpus.imports.options import Options, Upload
from corpus.imports.report import EditionReport, Report, Tally
from corpus.imports.run import ImportRun

__all__ = ["EditionReport", "ImportRun", "Options", "Report", "Tally", "Upload"]
