"""Turns a program's jar into something that runs where there is no JDK."""
