"""`mochi_c_binary`, and tests on C."""
