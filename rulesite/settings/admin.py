"""The admin's look and navigation."""
