"""From a whole program to a jar, an image or an installer."""
