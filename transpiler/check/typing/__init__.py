"""From written types to the IR's, and from a value of one type to another."""
