"""Reading the corpus: lookups, search and answers."""
