"""What the rules run as `mochic step NAME`."""
