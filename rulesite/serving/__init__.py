"""Running the site in one process: its socket, its first run, and the limits on a request."""
