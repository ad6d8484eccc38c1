"""Runs javac, through the small Java program in `tool`."""
