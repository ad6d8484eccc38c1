"""Spares a build's many short steps the import of the compiler, which takes most of their time.

The first step of a kind leaves a server that has imported what it did. Each later one runs in a
fork of that server, which has compiled nothing, so no step can leave anything for the next.
A step reaches its server as a process of its own, in `client`, or through `relay`.
"""
