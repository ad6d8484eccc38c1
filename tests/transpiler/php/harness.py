"""Runs PHP and Composer as their users do."""

import os
import subprocess

STRICT = ("-derror_reporting=-1", "-ddisplay_errors=stderr")
NEWEST_PHP = os.environ["MOCHI_TEST_PHP85"]


def run(*command, status=0, timeout=300, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=timeout, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def php(*arguments, program="php", **options):
    """What it prints. It must have nothing to complain of."""
    done = run(program, *STRICT, *arguments, **options)
    assert done.stderr == ""
    return done.stdout


def composer(directory, *arguments):
    own = {"COMPOSER_HOME": str(directory.parent / "composer-home"), "COMPOSER_ROOT_VERSION": "1"}
    variables = {**os.environ, **own, "COMPOSER_DISABLE_NETWORK": "1"}
    return run("composer", "--no-interaction", *arguments, cwd=directory, env=variables)


def make_key(path):
    script = "openssl_pkey_export_to_file(openssl_pkey_new(['config' => $argv[2]]), $argv[1]);"
    settings = path.with_suffix(".cnf")
    settings.write_text("[req]\ndefault_bits = 2048\n")
    php("-r", script, "--", path, settings)
    return path
