"""What several back ends do alike to make a program of its parts."""
