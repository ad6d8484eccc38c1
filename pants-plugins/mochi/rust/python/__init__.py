"""`mochi_python_extension`."""
