"""Games and their members, books, editions, cards, terms and legality, and the queue of jobs."""
