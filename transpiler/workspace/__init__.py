"""Files as they are being edited, kept checked. The language server, `lint` and `doc` ask it."""
