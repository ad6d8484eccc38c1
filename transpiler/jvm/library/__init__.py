"""A library for other builds: its Maven repository, its Android archive, and publishing."""
