"""Corpus folders in rulekit's format, version 2."""
