"""Files in and out. It has no models of its own."""
