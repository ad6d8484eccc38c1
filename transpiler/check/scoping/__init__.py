"""Functions, their instances, and what a name in a body stands for."""
