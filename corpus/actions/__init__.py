"""The writes. Each checks the actor's role, changes rows, records history and announces, in one transaction."""
