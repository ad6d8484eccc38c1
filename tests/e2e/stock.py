"""A repository outside this checkout, with a stock Pants and only the settings of the manual."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

from tests.plugin.harness import CHECKOUT, Repo

PANTS_PYTHON = Path(os.environ["MOCHI_PANTS_PYTHON"])

# The only settings that are not the manual's. They say where Pants' own downloads come from, since
# the tests reach registries and not GitHub.
DOWNLOADS = {
    **{
        name: os.environ[name]
        for tool in ("PEX_CLI", "COURSIER")
        for name in (f"PANTS_{tool}_{o}" for o in ("VERSION", "URL_TEMPLATE", "KNOWN_VERSIONS"))
    },
    # That Coursier finds a JVM to run on, and the machine's certificate authorities, in here.
    "PANTS_NAMED_CACHES_DIR": os.environ["PANTS_NAMED_CACHES_DIR"],
    "PANTS_CA_CERTS_PATH": os.environ["PANTS_CA_CERTS_PATH"],
    "PANTS_COURSIER_REPOS": "['central']",
    # Keeps the constraints of a machine's global pip.conf from the plugin's installation.
    "PANTS_SUBPROCESS_ENVIRONMENT_ENV_VARS": "+['XDG_CONFIG_DIRS=/nonexistent']",
}
# What any repository of Pants has.
_NEW_REPOSITORY = '[GLOBAL]\npants_version = "2.17.1"\n[anonymous-telemetry]\nenabled = false'


def output(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", **options)


def bare_machine(directory):
    """The variables of a machine that has Pants and a shell, and has downloaded no toolchain."""
    programs, caches = directory / "bin", directory / "named_caches"
    for each in (programs, caches):
        each.mkdir()
    for name in ("sh", "bash", "env"):
        (programs / name).symlink_to(shutil.which(name))
    # What stands for Coursier's native program here needs a JVM.
    (caches / "coursier").symlink_to(Path(DOWNLOADS["PANTS_NAMED_CACHES_DIR"], "coursier"))
    return {"PATH": programs, "JAVA_HOME": None, "PANTS_NAMED_CACHES_DIR": caches}


def documented(page, name):
    """The block of `docs/PAGE` that starts with ```toml NAME."""
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```toml {name}\n(.*?)```", text, re.DOTALL)[1]


def _merged(settings):
    sections = {}
    for text in settings:
        for section, options in tomllib.loads(text).items():
            known = sections.setdefault(section, {})
            for name, value in options.items():
                if type(value) is dict:
                    value = known.get(name, []) + value["add"] if "add" in value else repr(value)
                known[name] = value
    return "".join(
        f"[{section}]\n" + "".join(f"{name} = {json.dumps(v)}\n" for name, v in options.items())
        for section, options in sections.items()
    )


class StockRepo(Repo):
    """Use it in a `with` block. `from_wheel`, given the `wheel` fixture, makes the usual one."""

    command = PANTS_PYTHON.with_name("pants")

    def __init__(self, root, *settings, env=None):
        launchers = [name for name in os.environ if name.startswith(("PANTS_", "MOCHI_", "PYTHON"))]
        own_cache = {"XDG_CACHE_HOME": Path(root).parent / "cache"}
        super().__init__(
            root, env={**dict.fromkeys(launchers), **DOWNLOADS, **own_cache, **(env or {})}
        )
        self._settings = [_NEW_REPOSITORY]
        self.configure(*settings)

    @classmethod
    def from_wheel(cls, root, wheel, *settings, env=None):
        """For Java too, pass `documented("mixed.md", "java")` among the settings."""
        repo = cls(root, documented("installation.md", "wheel"), *settings, env=env)
        repo.write({f"3rdparty/{wheel.name}": wheel.read_bytes()})
        return repo

    def configure(self, *settings):
        """Merges pieces of TOML into `pants.toml`, as a reader would."""
        self._settings += settings
        self.write({"pants.toml": _merged(self._settings)})

    def copy(self, *names):
        """Directories of tests/e2e/outside."""
        for name in names:
            source = Path(__file__).with_name("outside") / name
            shutil.copytree(source, self.root / name, dirs_exist_ok=True)
