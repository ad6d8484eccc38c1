# Not `python_sources`: the plugin imports Pants, which the wheel must not require.
files(name="plugin", sources=[f"pants-plugins/mochi/**/*.{kind}" for kind in ("py", "pyi", "txt")])

file(name="project", source="pyproject.toml")

# `./pants package //:wheel` writes the wheel that docs/installation.md installs.
python_distribution(
    name="wheel",
    provides=python_artifact(name="pants-mochi"),
    generate_setup=False,
    sdist=False,
    env_vars=["MOCHI_C_LIBRARIES", "MOCHI_PARSER_REPOSITORY"],
    dependencies=[":plugin", ":project", "runtime", "transpiler:tools", "transpiler:sources"],
)

# For pants.remote.toml.
remote_environment(name="workers", platform="linux_x86_64", fallback_environment="__local__")
