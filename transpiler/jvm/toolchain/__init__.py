"""The JDK, its compiler, and the classes that it has."""
