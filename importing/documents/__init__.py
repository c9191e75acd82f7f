"""From a document to a tree of rules: `readers` give its lines, and `outline` its sections."""
