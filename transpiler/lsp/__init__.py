"""The language server. It asks a `Workspace`, and words the answers in the protocol's terms."""
