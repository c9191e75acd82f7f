"""One module to a family of pages. Each wraps reads from `assistant.lookups`."""
