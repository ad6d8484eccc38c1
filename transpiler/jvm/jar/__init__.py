"""Reproducible jars: the one writer, and the merge that makes a program's fat jar."""
