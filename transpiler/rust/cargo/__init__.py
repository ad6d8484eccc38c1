"""From generated Rust to a crate, and from a crate to an executable."""
