"""What third-party code an artifact holds, and which advisories apply to it."""
