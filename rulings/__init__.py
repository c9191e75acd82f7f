"""What changes or interprets a printed text: errata, rulings and their review."""
