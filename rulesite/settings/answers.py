"""Answer stages, Claude and the question log."""
