"""Makes docs/reference.md from what `pants help-all` prints."""

import json
import textwrap

INTRODUCTION = """\
# Targets and options

`pants help NAME` prints the same text. This page is generated from it, by
`MOCHI_UPDATE=1 tests/run tests/plugin/test_manual.py -k reference`.

An option is set in its section of `pants.toml`, or as a flag: `[mochi].base_package` is
`--mochi-base-package`.
"""
# Pants explains these itself.
STANDARD_FIELDS = {
    *("dependencies", "description", "environment", "extra_env_vars", "output_path", "overrides"),
    *("resolve", "restartable", "source", "sources", "tags", "timeout"),
    "runtime_package_dependencies",
}


def page(help_all):
    def ours(kind):
        return [info for name, info in sorted(help_all[kind].items()) if name.startswith("mochi")]

    targets = map(_target, ours("name_to_target_type_info"))
    scopes = map(_scope, ours("scope_to_help_info"))
    return "\n".join([INTRODUCTION, "## Targets\n", *targets, "## Options\n", *scopes])


def _target(info):
    own = [field for field in info["fields"] if field["alias"] not in STANDARD_FIELDS]
    rows = [
        (
            f["alias"],
            f["type_hint"].removesuffix(" | None"),
            "required" if f["required"] else _code(f["default"]),
            f["description"],
        )
        for f in own
    ]
    standard = sorted(f"`{f['alias']}`" for f in info["fields"] if f not in own)
    closing = _paragraphs(f"It also has Pants' usual {', '.join(standard)}.")
    return f"{_section(info['alias'], info['description'], 'Field', rows)}\n{closing}"


def _scope(info):
    rows = [
        (
            option["config_key"],
            option["typ"],
            _code(option["default"] is not None and json.dumps(option["default"])),
            option["help"],
        )
        for option in (*info["basic"], *info["advanced"])
    ]
    return _section(f"[{info['scope']}]", info["description"], "Option", rows)


def _section(title, description, noun, rows):
    lines = [f"| {noun} | Type | Default | Meaning |", "|---|---|---|---|"]
    for name, kind, default, meaning in rows:
        cells = (_code(name), _code(kind), default, " ".join(meaning.split()))
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    table = [*lines, ""] if rows else []
    return "\n".join([f"### `{title}`\n", _paragraphs(description), *table])


def _code(text):
    return f"`{text}`" if text and text != "None" else ""


def _paragraphs(text):
    wrapped = (textwrap.fill(each, 100, break_on_hyphens=False) for each in text.split("\n\n"))
    return "\n\n".join(wrapped) + "\n"
