"""How a program's directory is built: the flags, and the Makefile that has the same ones."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.c.building.runtime import HOME, STAMPED
from transpiler.driver.stamp import VARIABLE

# What `CFLAGS` replaces.
DEFAULT_FLAGS = ("-O2", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=3", "-fstack-protector-strong")
# A panic frees what it passes only with `-fexceptions`. Endless recursion must come to its limit,
# and not become an endless loop.
_COMMON_FLAGS = (
    *("-fexceptions", "-fno-optimize-sibling-calls", "-fno-math-errno", "-ffp-contract=off"),
    *("-ffunction-sections", "-fdata-sections", f"-I{HOME}"),
)
THREAD_FLAGS = ("-DMOCHI_THREADS",)
_THREADS_PART = f"{HOME}/with/threads.c"
_THIRD_PARTY = f"{HOME}/third_party/"
# By the start of a path. The first that fits counts.
_OWN_FLAGS = {
    _THIRD_PARTY: ("-w", "-include", f"{_THIRD_PARTY}settings.h", f"-I{_THIRD_PARTY}libyaml"),
    "foreign/": (),
    # A processor foresees a few tests of a `match` better than a jump through a table.
    "": ("-std=c2x", "-fno-jump-tables"),
}
STARTS = tuple(_OWN_FLAGS)
# By a word in the compiler's name for its platform: the flags to compile with, and to link with.
_SYSTEMS = {
    "wasi": ("", "-Wl,-z,stack-size=67108864"),
    "darwin": ("", "-Wl,-dead_strip"),
    "macos": ("", "-Wl,-dead_strip"),
    "mingw": ("", "-Wl,--gc-sections -static"),
    "windows": ("", "-Wl,--gc-sections"),
    "musl": ("-fPIE", "-static -Wl,--gc-sections,-z,relro,-z,now"),
    "": ("-fPIE", "-pie -static-libgcc -Wl,--gc-sections,--as-needed,-z,relro,-z,now"),
}
_MAKEFILE = """\
# Builds {product} with a C compiler and its C library. It honours CC, CFLAGS and LDFLAGS.
CFLAGS ?= {default_flags}

MACHINE := $(shell $(CC) -dumpmachine)
{systems}
ifeq (,$(filter -g%,$(CFLAGS)))
LINK_FLAGS += -Wl,-S
endif
ifneq (,$(findstring zig,$(CC)))
LINK_FLAGS += -lunwind
endif

SOURCES = {sources}
OBJECTS = $(SOURCES:%.c=build/%.o)

{product}: $(OBJECTS)
\tmkdir -p $(@D)
\t{link}

{rules}
{stamp}build/%.o: %.c $(wildcard {home}/*.h)
\tmkdir -p $(@D)
\t$(CC) {common_flags} $(SYSTEM_FLAGS) $(CPPFLAGS) $(CFLAGS) $(OWN_FLAGS) -c $< -o $@

clean:
\trm -rf build {product}

.PHONY: clean
"""
_STAMP_RULE = f"""\
build/{STAMPED[:-2]}.o: OWN_FLAGS += '-D{VARIABLE}="$({VARIABLE})"'
build/{STAMPED[:-2]}.o: always
always:
"""


def units(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if path.endswith(".c"))


def _system(machine: str) -> tuple[str, str]:
    return next(flags for word, flags in _SYSTEMS.items() if word in machine)


def is_ours(path: str) -> bool:
    """Only such a file knows of threads."""
    return not path.startswith(_THIRD_PARTY)


def compile_flags(path: str, machine: str, chosen: Iterable[str]) -> list[str]:
    own = next(flags for start, flags in _OWN_FLAGS.items() if path.startswith(start))
    return [*_COMMON_FLAGS, *_system(machine)[0].split(), *chosen, *own]


def link_flags(machine: str, chosen: Iterable[str]) -> list[str]:
    """The compiler's own libraries may bring debugging tables that nobody has asked for."""
    debugs = any(flag.startswith("-g") for flag in chosen)
    return ["-fexceptions", *_system(machine)[1].split(), *["-Wl,-S"] * (not debugs)]


def libraries(paths: Iterable[str]) -> list[str]:
    by_part = {f"{HOME}/with/fetch.c": "-ldl", _THREADS_PART: "-pthread"}
    return ["-lm", *(flag for part, flag in by_part.items() if part in paths)]


def makefile(paths: Iterable[str], product: str) -> str:
    sources = units(paths)
    systems: list[str] = []
    for word, (compiling, linking) in _SYSTEMS.items():
        test = f" ifneq (,$(findstring {word},$(MACHINE)))" * bool(word)
        systems.append(f"else{test}" if systems else test.strip())
        systems += [f"SYSTEM_FLAGS = {compiling}"] * bool(compiling) + [f"LINK_FLAGS = {linking}"]
    link = "$(CC) $(CFLAGS) -fexceptions $(LINK_FLAGS) $(LDFLAGS) $^ -o $@"
    return _MAKEFILE.format(
        product=product,
        home=HOME,
        default_flags=" ".join(DEFAULT_FLAGS),
        common_flags=" ".join([*_COMMON_FLAGS, *THREAD_FLAGS * (_THREADS_PART in sources)]),
        systems="\n".join([*systems, "endif"]),
        sources=" \\\n\t".join(sources),
        link="rm -f $@ && $(AR) qcs $@ $^"
        if product.endswith(".a")
        else " ".join([link, *libraries(sources), "$(LDLIBS)"]),
        stamp=_STAMP_RULE if STAMPED in sources else "",
        # Of two patterns, make takes the longer.
        rules="\n".join(
            f"build/{start}%.o: OWN_FLAGS = {' '.join(flags)}".rstrip()
            for start, flags in reversed(_OWN_FLAGS.items())
        ),
    )
