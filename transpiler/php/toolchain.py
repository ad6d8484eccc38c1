"""Finds PHP. Nothing is built with it but a signature."""

from __future__ import annotations

import os
import shutil

from transpiler.driver.errors import BuildError

# OPcache leaves a file alone while it is this new, unless it is told otherwise.
JIT_SETTINGS = (
    *("opcache.enable_cli=1", "opcache.file_update_protection=0"),
    *("opcache.jit=tracing", "opcache.jit_buffer_size=64M"),
)


def find_php() -> str:
    php = shutil.which("php")
    if php is None:
        raise BuildError("`php` is not on PATH. Install PHP 8.4 or later, and put it there.")
    return os.path.abspath(php)


def run_command(script: str, settings: tuple[str, ...] = JIT_SETTINGS) -> list[str]:
    return [find_php(), *(f"-d{each}" for each in settings), script]
