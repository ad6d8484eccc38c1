"""Phars, as PHP itself reads and runs them."""

import pytest

from tests.transpiler.php.harness import NEWEST_PHP, make_key, php, run
from transpiler.php.toolchain import JIT_SETTINGS

PROGRAM = {
    "lib/sizes.mochi": """\
        package sizes

        export fun nth(items: list<int>, at: int): int {
          return items[at]
        }
        """,
    "main.mochi": """\
        import "./lib/sizes"

        let keys: map<any, string> = {}
        keys["1"] = "text"
        keys[1] = "number"
        print(len(keys), 9223372036854775807 + len(args()), 0.1 + 0.2, 1.0e21, upper("zoë")[2])
        print(json_parse("[1.10, 12345678901234567890]"), len(repeat([0], 1000000)))
        print(await (spawn sizes.nth([7], args()[0] as int)))
        """,
}
PRINTED = (
    "2 -9223372036854775808 0.30000000000000004 1e+21 Ë\n[1.1, 12345678901234567890] 1000000\n7\n"
)
UNKIND_SETTINGS = (
    *("precision=3", "serialize_precision=3", "memory_limit=4M", "default_charset=ISO-8859-1"),
    *("mbstring.language=Japanese", "mbstring.substitute_character=none", "variables_order=G"),
    *("fiber.stack_size=16K", "zend.enable_gc=0", "output_buffering=4096", "html_errors=1"),
    *("allow_url_fopen=0", "pcre.jit=0", "error_reporting=0", "date.timezone=Asia/Tokyo"),
)


def build(mochic, *options, output="app.phar", **given):
    return mochic("build", "--target", "php-phar", "main.mochi", "-o", output, *options, **given)


def test_it_is_executable_the_same_everywhere_and_minds_no_setting(mochic, tmp_path):
    for place in ("one", "an other"):
        mochic.write({f"{place}/{name}": text for name, text in PROGRAM.items()})
        build(mochic, cwd=place, env={"PYTHONHASHSEED": len(place), "TZ": f"UTC+{len(place)}"})
    assert (tmp_path / "one/app.phar").read_bytes() == (tmp_path / "an other/app.phar").read_bytes()

    phar = (tmp_path / "one/app.phar").rename(tmp_path / "renamed")
    assert run(phar, "0").stdout == php(phar, "0", program=NEWEST_PHP) == PRINTED
    assert run("php", *(f"-d{each}" for each in UNKIND_SETTINGS), phar, "0").stdout == PRINTED
    said = run(phar, "3", status=1).stderr
    assert said == "lib/sizes.mochi:4: panic: index 3 is out of range for length 1 (code 4)\n"

    unpack = (
        "$it = new Phar($argv[1]); $it->extractTo('out'); echo $it->getSignature()['hash_type'];"
    )
    assert php("-r", unpack, "an other/app.phar", cwd=tmp_path) == "SHA-256"
    assert php(tmp_path / "out/main.php", "0") == PRINTED


def test_a_phar_that_only_prints_holds_no_container(mochic, tmp_path):
    """PHP hashes all of it at each start."""
    mochic.write({"main.mochi": 'print("hello")'})
    build(mochic)
    assert (tmp_path / "app.phar").stat().st_size < 20_000


def test_the_tracing_jit_runs_without_its_register_allocator(mochic, tmp_path):
    report = "fn () => print opcache_get_status()['jit']['opt_flags'] & 3"
    mochic.write(
        {
            "main.mochi": "let unused = 1",
            "report.php": f"<?php register_shutdown_function({report});",
        }
    )
    build(mochic)
    options = *(f"-d{each}" for each in JIT_SETTINGS), "-dauto_prepend_file=report.php"
    assert php(*options, "app.phar", cwd=tmp_path) == "0"
    mochic.write({"plain.php": ""})
    assert php(*options, "plain.php", cwd=tmp_path) == "2"


@pytest.mark.parametrize(
    "garbage",
    [
        "let node = Node { next: [] }\nnode.next = [node]",
        "let all: any = {'self': 0} as map<string, any>\nall['self'] = all",
        "fun down(n: int): int { return if n > 0 { down(n - 1) } else { i } }\nlet f = down\nf(1)",
    ],
)
def test_values_that_hold_themselves_are_freed(mochic, tmp_path, garbage):
    loop = "for i in 0..200000 {\n" + garbage.replace("'", '"') + "\n}"
    report = "<?php register_shutdown_function(fn () => print memory_get_peak_usage());"
    mochic.write({"main.mochi": f"type Node {{ next: list<Node> }}\n{loop}", "report.php": report})
    build(mochic)
    assert int(php("-dauto_prepend_file=report.php", "app.phar", cwd=tmp_path)) < 16 << 20


def test_a_missing_extension_is_named_before_anything_runs(mochic, tmp_path):
    mochic.write({"main.mochi": 'print("started")\nprint(pow(2 as bigint, 100))'})
    build(mochic)
    directory = "-dextension_dir=" + php("-r", "echo ini_get('extension_dir');")
    for loaded, missing in (((), "phar"), (("phar", "mbstring"), "gmp")):
        extensions = (f"-dextension={name}" for name in loaded)
        done = run("php", "-c/dev/null", directory, *extensions, tmp_path / "app.phar", status=1)
        assert done.stdout == ""
        assert f"this program needs PHP's extension {missing}" in done.stderr


def test_it_carries_its_own_c_and_needs_ffi(mochic, tmp_path):
    source = "extern fun triple(n: int): int\nextern fun cos(x: float): float\n"
    mochic.write(
        {
            "main.mochi": f"{source}print(triple(14), cos(0.0))",
            "main.h": "#include <math.h>\nint triple(int n);\n",
            "main.c": '#include "main.h"\nint triple(int n) { return 3 * n; }\n',
        }
    )
    build(mochic)
    build(mochic, output="again.phar")
    assert (tmp_path / "app.phar").read_bytes() == (tmp_path / "again.phar").read_bytes()
    assert php(tmp_path / "app.phar") == "42 1\n"
    assert "extension ffi" in run(NEWEST_PHP, tmp_path / "app.phar", status=1).stderr
    mochic.write({"main.h": "int triple(char *text);\n"})
    assert "main.mochi:1" in build(mochic, status=1).stderr


def test_php_refuses_a_signed_one_that_was_changed(mochic, tmp_path):
    mochic.write({"main.mochi": 'print("paid")'})
    key, phar = make_key(tmp_path / "key.pem"), tmp_path / "app.phar"
    build(mochic, "--signing-key", key)
    first = phar.read_bytes()
    assert run(phar).stdout == "paid\n"
    kind = php("-r", "echo new Phar($argv[1])->getSignature()['hash_type'];", phar)
    assert kind == "OpenSSL_SHA256"
    build(mochic, "--signing-key", key)
    assert phar.read_bytes() == first
    phar.write_bytes(first.replace(b"paid", b"owed"))
    refused = run("php", "-ddisplay_errors=stderr", phar, status=255)
    assert "signature" in refused.stderr
    assert refused.stdout == ""


@pytest.mark.parametrize(("key", "said"), [("absent", "no such file"), ("main.mochi", "RSA key")])
def test_a_bad_key_leaves_no_phar(mochic, tmp_path, key, said):
    mochic.write({"main.mochi": "print(1)"})
    assert said in build(mochic, "--signing-key", key, status=1).stderr
    assert not list(tmp_path.glob("app*"))


def test_without_php_it_is_built_but_not_run(mochic):
    mochic.write({"main.mochi": "print(1)"})
    build(mochic, env={"PATH": ""})
    done = mochic("run", "--target", "php", "main.mochi", env={"PATH": ""}, status=1)
    assert "Install PHP 8.4" in done.stderr
