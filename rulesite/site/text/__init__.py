"""From the plain text of rules, cards and rulings to HTML in which all of it is still text."""
