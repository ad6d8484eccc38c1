"""A program that calls `http.serve`, with what FrankenPHP or RoadRunner needs to run it."""

from __future__ import annotations

from transpiler.driver.errors import BuildError
from transpiler.php.packaging.program import with_scripts
from transpiler.php.packaging.runtime import template
from transpiler.php.packaging.sources import Files, Sources

_TEMPLATES = {
    "frankenphp": {
        "Caddyfile": "frankenphp/Caddyfile",
        "public/index.php": "frankenphp/index.php",
    },
    "roadrunner": {
        ".rr.yaml": "roadrunner/rr.yaml",
        "composer.json": "roadrunner/composer.json",
        "worker.php": "roadrunner/worker.php",
    },
}


def bundle(server: str, program: Sources) -> Files:
    if "Mochi/Program/Mochi_std/Http/Module.php" not in program.files:
        raise BuildError(
            f"{program.entry[1]} has nothing for {server} to serve. "
            'Import "std/http", and call `http.serve`.'
        )
    files = with_scripts(program, _TEMPLATES[server])
    if server == "frankenphp":
        recipe = template("frankenphp/Dockerfile")
        files["Dockerfile"] = recipe.replace("EXTENSIONS", " ".join(program.extensions)).encode()
    return files
