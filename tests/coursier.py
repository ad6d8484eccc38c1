"""The Coursier that the launcher gives Pants, as an ordinary command."""

import tarfile

from launcher import maven, pants_tools


def install_coursier(directory, pins="coursier"):
    """Lays it out as Pants does in a sandbox. An archive of its classes halves its start-up."""
    script = directory / "cs"
    if script.exists():
        return script
    with tarfile.open(pants_tools.coursier(pins)) as archive:
        archive.extractall(directory / "__coursier", filter="data")
    (directory / ".cache").mkdir()
    (directory / ".cache/launcher-jdk").symlink_to(maven.jdk())
    (directory / ".cache/launcher-trust.jks").symlink_to(maven.trust_store())
    options = (
        f"-XX:+AutoCreateSharedArchive '-XX:SharedArchiveFile={directory}/cs.jsa' -Xlog:disable"
    )
    script.write_text(
        f'#!/bin/sh\nJDK_JAVA_OPTIONS="{options}" exec "{directory}/__coursier/cs" "$@"\n'
    )
    script.chmod(0o755)
    return script
