"""What one visitor may ask of the API and MCP together."""

from corpus.throttling import Limit

REQUESTS = Limit("requests", 600, 60)
SEARCHES = Limit("searches", 180, 60)
QUESTIONS = Limit("questions", 90, 60)
