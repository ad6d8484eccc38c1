"""Between libraries: what one imports, what it exports, and the order that it starts in."""
