"""Finds a program's libraries on disk, and takes them through the compiler."""
