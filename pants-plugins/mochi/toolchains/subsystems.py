"""The options that choose and pin each toolchain."""

from __future__ import annotations

from typing import Any

from pants.option.option_types import DictOption, StrOption
from pants.option.subsystem import Subsystem
from pants.util.strutil import softwrap


class ToolchainSubsystem(Subsystem):
    title: str
    path_help: str
    archive_help: str

    path = StrOption(
        default=None,
        help=lambda cls: f"Use an installed one, and download none. {softwrap(cls.path_help)}",
    )
    version = StrOption(
        default=None,
        help=lambda cls: softwrap(
            f"""
            The version of {cls.title} that this repository builds with: all of it, or its first
            parts (`1.2` accepts `1.2.3`). A build with another one stops, unless
            `[mochi].enforce_toolchain_versions` is off.
            """
        ),
    )
    archives = DictOption[Any](
        advanced=True,
        help=lambda cls: softwrap(
            f"""
            Download another build of {cls.title} than the rules' own, unless `path` is set.
            Maps a platform (`linux_x86_64`, `linux_arm64`,
            `macos_x86_64`, `macos_arm64`) to the `url`, `sha256` and `size` in bytes of a
            tar or zip archive {cls.archive_help}.
            """
        ),
    )


class JdkSubsystem(ToolchainSubsystem):
    options_scope = "mochi-jdk"
    help = "The JDK, 21 or later, that compiles and runs Mochi code."
    title = "the JDK"
    path_help = "The JDK's directory, or `system` for `JAVA_HOME` or else `javac` on `PATH`."
    archive_help = "that holds `bin/javac`"


class RustSubsystem(ToolchainSubsystem):
    options_scope = "mochi-rust"
    help = "The Rust toolchain that builds `mochi_rust_crate` targets."
    title = "Rust"
    path_help = """
        The directory that holds `bin/rustc` and `bin/cargo`, or `system` for that of `rustc` on
        `PATH`.
        """
    archive_help = "of an installed toolchain, with `bin/rustc` and `bin/cargo`"

    cross_compilers = DictOption[str](
        advanced=True,
        help=softwrap(
            """
            Maps a target triple to the C compiler for it, by path or by name on `PATH`. musl and
            WASI need one only for programs that have C files or use `fetch`.
            """
        ),
    )


class GraalVmSubsystem(ToolchainSubsystem):
    options_scope = "mochi-graalvm"
    help = "The GraalVM that builds `mochi_native_image` targets."
    title = "GraalVM"
    path_help = """
        GraalVM's directory. Defaults to `GRAALVM_HOME`. Without either, Pants downloads the
        official GraalVM Community archive of `version` (the JDK's: 25.0.5.1, 25.0.2 or 21.0.2).
        """
    archive_help = "that holds `bin/native-image`"


class CcSubsystem(ToolchainSubsystem):
    options_scope = "mochi-cc"
    help = "The C compiler that links Rust programs and native images."
    title = "the C compiler"
    path_help = "The compiler's executable, or `system` for `cc`, `gcc` or `clang` on `PATH`."
    archive_help = "that holds `bin/cc` and its C library"


class ZigSubsystem(ToolchainSubsystem):
    options_scope = "mochi-zig"
    help = "The Zig that compiles C for other platforms, and musl for static Rust executables."
    title = "Zig"
    path_help = "Zig's executable, or `system` for `zig` on `PATH`."
    archive_help = "that holds `bin/zig` and `lib/zig`"


class PythonSubsystem(ToolchainSubsystem):
    options_scope = "mochi-python"
    help = "The Python, 3.11 or later, that runs the Mochi compiler."
    title = "Python"
    path_help = """
        The interpreter's executable, or `system` for Pants' own if that is recent enough, or else
        the first suitable one on `PATH`.
        """
    archive_help = "that holds `bin/python3`"


class PhpSubsystem(ToolchainSubsystem):
    options_scope = "mochi-php"
    help = "The PHP, 8.4 or later, that runs Mochi programs and tests, and signs Phars."
    title = "PHP"
    path_help = """
        The interpreter's executable, or `system` for `php` on `PATH`. `extern fun` needs one with
        FFI, which the rules' own lacks.
        """
    archive_help = "that holds `bin/php`"

    signing_key = StrOption(
        default=None,
        help=softwrap(
            """
            The file of the private RSA key, in PEM, for each `mochi_php_phar` that is `signed`. It
            is read where it is, on this machine, and reaches no cache and no worker.
            """
        ),
    )
