python_sources(name="sources", sources=["**/*.py"])

# The sources of tools that the compiler builds or writes out.
files(name="tools", sources=["**/*", "!**/*.py", "!BUILD"])

mochic_pex(name="mochic", dependencies=[":sources", ":tools", "runtime"])
