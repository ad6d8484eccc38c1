# Not `python_sources`: the plugin imports Pants, which the wheel must not require.
files(name="plugin", sources=["pants-plugins/mochi/**/*.py", "pants-plugins/mochi/**/*.pyi"])

file(name="project", source="pyproject.toml")

# `./pants package //:wheel` writes the wheel that docs/installation.md installs.
python_distribution(
    name="wheel",
    provides=python_artifact(name="pants-mochi"),
    generate_setup=False,
    sdist=False,
    env_vars=["MOCHI_PARSER_REPOSITORY"],
    dependencies=[":plugin", ":project", "runtime", "transpiler:tools", "transpiler:sources"],
)
