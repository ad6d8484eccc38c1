"""The Rust back end: its emitter, and what it builds with Cargo."""
