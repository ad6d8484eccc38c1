"""A rule for each kind of expression but queries and tasks."""
