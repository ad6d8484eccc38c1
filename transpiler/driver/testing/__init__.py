"""Runs built tests, and reports on them."""
