"""From generated C to a directory that builds by itself, and to what that builds."""
