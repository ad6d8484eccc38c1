"""Machines that share nothing: each has its own plugin, repository, home and caches."""

import os
import re
import shutil
from hashlib import sha256
from pathlib import Path

from tests.plugin.harness import CHECKOUT, Repo

PROGRAM = {
    "geo/BUILD": 'mochi_library()\nmochi_tests(name="tests")',
    "geo/geo.mochi": """
        package geo

        export fun area(width: int, height: int): int {
          return width * height
        }
        """,
    "geo/geo_test.mochi": 'package geo\n\ntest "area" {\n  expect area(2, 3) == 6\n}\n',
    "app/BUILD": 'mochi_jvm_binary(name="app", main="main.mochi")',
    "app/main.mochi": 'import "geo"\n\nprint(geo.area(6, 7))\n',
}
CRATE = {
    "tool/BUILD": 'mochi_rust_crate(name="tool", main="main.mochi")',
    "tool/main.mochi": 'import "geo"\n\nextern fun side(): int\n\nprint(geo.area(side(), 7))\n',
    "tool/main.c": "#include <stdint.h>\nint64_t side(void) { return 6; }\n",
}
NATIVE_IMAGE = {"native/BUILD": 'mochi_native_image(name="native", binary="app")'}

# As GraalVM does, it writes other bytes each time. The real one takes minutes.
_NATIVE_IMAGE = """#!/bin/sh
printf '#!/bin/sh\\n# %s\\n' "$$ $PWD" >program && /bin/chmod +x program
"""


class Machine(Repo):
    def __init__(
        self,
        directory,
        *,
        name="repo",
        config="",
        own_named_caches=True,
        own_toolchains=False,
        **options,
    ):
        """Without `own_named_caches`, the compiler's tools need not be set up again."""
        self.directory = directory
        self.checkout = directory / "checkout"
        self.store = directory / f"{name}.store"
        ignore = shutil.ignore_patterns("__pycache__", "target")
        for part in ("pants-plugins", "transpiler", "runtime"):
            shutil.copytree(CHECKOUT / part, self.checkout / part, ignore=ignore)
        for part in ("home", "sandboxes"):
            (directory / part).mkdir()
        if own_named_caches and not own_toolchains:
            (directory / "named").mkdir()
            shared = Path(os.environ["PANTS_NAMED_CACHES_DIR"], "mochi_tools")
            shared.mkdir(exist_ok=True)
            (directory / "named/mochi_tools").symlink_to(shared)
        env = {
            "HOME": directory / "home",
            "PANTS_LOCAL_EXECUTION_ROOT_DIR": directory / "sandboxes",
            "GRAALVM_HOME": _stand_in_for_graalvm(directory / "graalvm"),
            **({"PANTS_NAMED_CACHES_DIR": directory / "named"} if own_named_caches else {}),
            **options.pop("env", {}),
        }
        super().__init__(directory / name, config=config, env=env, **options)
        self.edit("pants.toml", f"{CHECKOUT}/pants-plugins", f"{self.checkout}/pants-plugins")

    def edit_checkout(self, name, old, new):
        self.edit(self.checkout / name, old, new)

    def dist(self):
        files = filter(Path.is_file, (self.root / "dist").rglob("*"))
        return {
            str(path.relative_to(self.root / "dist")): sha256(path.read_bytes()).hexdigest()
            for path in files
        }


def _stand_in_for_graalvm(home):
    (home / "bin").mkdir(parents=True)
    (home / "release").write_text('JAVA_VERSION="25.0.2"\n')
    (home / "bin/native-image").write_text(_NATIVE_IMAGE)
    (home / "bin/native-image").chmod(0o755)
    return home


def moved(source, target):
    """A copy that takes no room where both are on one file system. Change it with `append`."""

    def link(file, copy):
        try:
            os.link(file, copy)
        except OSError:
            shutil.copy2(file, copy)

    ignore = shutil.ignore_patterns("doc", "*aarch64*")
    return shutil.copytree(source, target, symlinks=True, ignore=ignore, copy_function=link)


def append(path, data):
    """Replaces the file, whose other links must stay as they are."""
    fresh = path.with_name(f"{path.name}.new")
    fresh.write_bytes(path.read_bytes() + data)
    shutil.copymode(path, fresh)
    fresh.replace(path)


def counters(run):
    """Pants' own, from a run with `--stats-log`."""
    return {name: int(count) for name, count in re.findall(r"(?m)^  (\w+): (\d+)$", run.stderr)}
