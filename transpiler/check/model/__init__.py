"""What checking works with: symbols, scopes, the state of a check, and shorthands for IR."""
