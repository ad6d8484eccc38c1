"""C's steps, which the rules run as `mochic step`."""
