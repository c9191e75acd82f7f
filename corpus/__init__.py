"""Games, books, editions and cards, and the import that turns files into citable sections."""
