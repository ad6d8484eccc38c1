"""What a build did, step by step, for `mochi-reproduce` to compare and to record."""
