"""Lookups, search and answers, and what agents read and propose."""
