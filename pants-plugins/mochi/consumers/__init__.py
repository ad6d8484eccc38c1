"""How the packages of Pants' own backends, such as a PEX or an image, get Mochi's."""
