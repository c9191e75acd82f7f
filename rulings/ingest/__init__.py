"""The way in for every kind of file: finding what a path holds, and handing it to the right importer."""
