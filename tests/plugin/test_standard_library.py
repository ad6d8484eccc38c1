"""`import "std/..."` through Pants. tests/library has the modules' own tests."""

import subprocess
from zipfile import ZipFile

TAX = {
    "tax/BUILD": "mochi_library()",
    "tax/tax.mochi": """
        import "std/date"
        import "std/text"

        export fun deadline(year: string): date.Date {
          return date.of(text.parse_int(year) ?? 1, 4, 15)
        }
        """,
    "app/BUILD": """
        mochi_jvm_binary(name="jar", main="main.mochi")
        mochi_rust_crate(name="rs", main="main.mochi", strict_int=True)
        """,
    "app/main.mochi": """
        import "std/date"
        import "std/random"
        import "tax"

        print(date.add_days(tax.deadline("2024"), 20), random.below(random.seeded(0), 6))
        date.add_days(tax.deadline("9999"), 365)
        """,
}


def test_a_module_needs_no_target_and_panics_at_its_caller(repo):
    repo.write(TAX)
    repo.pants("check", "::")
    for target in ("app:jar", "app:rs"):
        run = repo.try_pants("run", target)
        assert (run.status, run.stdout) == (1, "2024-05-05 3\n")
        assert "app/main.mochi:6: panic: date.add_days: `n` is 365" in run.stderr
    assert repo.pants("dependencies", "app:jar").stdout == "tax/tax.mochi\n"
    repo.pants("package", "app:jar")
    with ZipFile(repo.root / "dist/app/jar.jar") as jar:
        held = " ".join(jar.namelist())
    assert "TextImpl_parse_int" in held
    assert "TextImpl_replace" not in held


def test_a_repositorys_own_std_comes_first(repo):
    repo.write(TAX)
    own = "export fun parse_int(s: string): int? {\n  return 1999\n}\n"
    repo.write({"std/BUILD": "mochi_library()", "std/text.mochi": own})
    assert repo.pants("run", "app:jar").stdout == "1999-05-05 3\n"


def test_a_log_larger_than_the_heap_is_summarised_and_only_its_own_lines_are_covered(repo):
    repo.copy_fixtures("traffic")
    said = repo.pants("test", "--use-coverage", "traffic:tests").stderr
    assert "traffic/traffic.mochi" in said
    assert "std" not in said.partition("Missed")[2]
    repo.pants("package", "traffic:summarise")
    line = f'::1 - - [17/May/2024:09:30:00 +0000] "GET /a HTTP/1.1" 200 1 "{"agent " * 150}"\n'
    log = repo.root / "dist/access.log"
    log.write_text(line * 70_000)
    command = ["java", "-Xmx16m", "-jar", repo.root / "dist/traffic/summarise.jar", log]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split()[:3] == ["/a", "70000", "requests"]
