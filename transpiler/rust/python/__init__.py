"""A Python extension: what it offers, its Python files, and its wheel."""
