"""Running the site: its socket, its first run, and what a request passes through on its way to a view."""
