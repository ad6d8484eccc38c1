"""Finds what each task shares with the others, for a back end whose tasks run on threads."""
