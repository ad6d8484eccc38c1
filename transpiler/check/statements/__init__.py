"""A rule for each kind of statement but those of queries and tasks."""
