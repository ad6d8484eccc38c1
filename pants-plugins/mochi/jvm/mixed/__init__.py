"""Mochi together with Java and Python, in each direction."""
