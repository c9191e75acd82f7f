"""The project itself: settings, commands, the REST API and the public site."""

__version__ = "0.1.0"
