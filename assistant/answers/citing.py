from assistant.citations.citing import cite_match, cite_rulings_on

__all__ = ["cite_match", "cite_rulings_on"]
