"""From an outline to the plan for an edition, keeping what editors have made of it."""
