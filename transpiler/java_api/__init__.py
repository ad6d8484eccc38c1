"""What Java classes offer to their callers, read from class files."""

# The release of Java that programs are compiled for, on any JDK.
RELEASE = 21
