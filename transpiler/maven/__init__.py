"""Maven dependencies: locking them with Coursier, and getting the locked jars."""
