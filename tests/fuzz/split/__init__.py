"""Programs whose declarations are dealt into libraries, and built as the rules build them."""
