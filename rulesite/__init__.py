"""The project itself: settings, commands, the REST API and the public site."""

__version__ = "0.2.0"
