"""Provides the JDK, Rust, GraalVM, C compiler and Python, and names each by what it is."""
