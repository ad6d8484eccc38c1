"""The PHP back end."""
