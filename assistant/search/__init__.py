"""The search index and ranking. Readers come in through `assistant.lookups.search`."""
