"""What the runtime promises of itself, and of the processes that use it."""

import os
import re
import subprocess
import zipfile

import pytest

from transpiler.jvm.toolchain.jdk import find_jdk

MANY_AGENTS = """
agent Relay {
  var received: int = 0
  intent wait_on(gate: chan<int>, ready: chan<int>) {
    ready <- 1
    received = recv(gate)
  }
  intent result(): int {
    return received
  }
}
let count = 100000
let gate: chan<int> = make_chan(0)
let ready: chan<int> = make_chan(count)
var relays: list<Relay> = []
for _ in 0..count {
  let relay = spawn Relay()
  relay.wait_on(gate, ready)
  relays = append(relays, relay)
}
var waiting = 0
for _ in 0..count {
  waiting = waiting + recv(ready)
}
for _ in 0..count {
  gate <- 2
}
print(waiting, sum(from relay in relays select relay.result()))
"""


@pytest.fixture(scope="module")
def hello(jvm):
    return jvm.jar('print("héllo")')


def test_containers_and_strings_behave_as_if_they_always_copied(jvm, runtime_jar):
    assert jvm.run_java("RuntimeModel", runtime_jar) == "alone\namong threads\n"


def test_the_runtime_has_no_monitor_and_no_reflection(jvm, runtime_jar):
    with zipfile.ZipFile(runtime_jar) as jar:
        classes = [n.removesuffix(".class") for n in jar.namelist() if n.endswith(".class")]
    code = jvm.run("-p", "-c", "-cp", runtime_jar, *classes, tool="javap").stdout
    assert "ReentrantLock.lock" in code
    forbidden = r"monitorenter|synchronized |java/lang/reflect/|Class\.(?:forName|get\w*Method)"
    assert re.findall(forbidden, code) == []


def test_a_hundred_thousand_agents_wait_at_once_in_512_megabytes(jvm):
    assert jvm.run("-Xmx512m", "-jar", jvm.jar(MANY_AGENTS)).stdout == "100000 200000\n"


def test_hello_world_is_small(hello):
    assert hello.stat().st_size < 200_000


def test_hello_world_starts_without_generating_classes(jvm, hello):
    """A lambda, a `+` of strings or a handle would each cost more than the rest of the start."""
    loaded = jvm.run("-Xlog:class+load", "-jar", hello).stdout
    ours = loaded[loaded.index("dev.mochi.runtime.Program") :]
    assert re.findall(r"\S*(?:Lambda|jdk\.jfr)\S*", ours) == []


def test_output_is_utf8_in_any_locale(jvm, hello):
    assert jvm.run("-jar", hello, env={"LC_ALL": "C"}).stdout == "héllo\n"


def test_running_out_of_memory_names_the_line(jvm):
    jar = jvm.jar('print("start")\nvar text = "x"\nwhile true {\n  text = text + text\n}')
    done = jvm.run("-Xmx32m", "-jar", jar, status=1)
    assert done.stdout == "start\n"
    assert done.stderr.startswith("main.mochi:4: out of memory")


def test_a_task_goes_on_while_the_program_waits_for_input(jvm):
    jar = jvm.jar("""
        var prompts = 0
        fun prompt() {
          prompts = prompts + 1
          print("name?")
        }
        spawn prompt()
        print(input(), prompts)
    """)
    command = ["timeout", "60", find_jdk().tool("java"), "-jar", jar]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        assert process.stdout.readline() == "name?\n"
        assert process.communicate("Ada\n")[0] == "Ada 1\n"


ENDLESS = """
type Box { items: list<Box> }
fun climb(n: int): int {
  return 1 + climb(n + 1)
}
fun ring(): Box {
  let box = Box { items: [] }
  box.items = [box]
  return box
}
match args()[0] {
  "climb" => print(climb(0))
  "equal" => print(ring() == ring())
  "order" => print(len(sort([ring(), ring()])))
  "hash" => print(ring() in set{Box { items: [] }})
  "dynamic" => print((ring() as any) == (ring() as any))
  _ => print(ring())
}
"""


@pytest.fixture(scope="module")
def endless(jvm):
    return jvm.jar(ENDLESS)


@pytest.mark.parametrize("action", ["climb", "equal", "order", "hash", "dynamic", "print"])
def test_what_has_no_end_overflows_in_bounded_memory(endless, action):
    command = [find_jdk().tool("java"), "-Xmx700m", "-jar", endless, action]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert (os.waitstatus_to_exitcode(status), "stack overflow" in message) == (1, True), message
    # Printing also fills the heap, with its text.
    assert usage.ru_maxrss < (2_200_000 if action == "print" else 1_500_000)
