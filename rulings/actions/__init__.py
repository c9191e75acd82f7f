"""The writes on rulings, errata and submissions. See `corpus.actions`."""
