"""The JVM back end: its emitter, its toolchain, and what it packages."""
