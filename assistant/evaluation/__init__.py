"""Measuring search and answers against questions whose right rules are known."""
