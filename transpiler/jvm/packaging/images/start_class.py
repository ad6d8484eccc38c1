"""The class in which a native image starts.

An image that leaves its arguments to the program also skips GraalVM's start-up hooks, which make
SIGTERM run the shutdown hooks and a closed socket an exception. This class runs them:

    public static void main(String[] arguments) {
      org.graalvm.nativeimage.VMRuntime.initialize();
      Program.main(arguments);
    }

It is too small to be worth a run of javac against GraalVM's own modules.
"""

from __future__ import annotations

from struct import pack, unpack

START_CLASS = "dev.mochi.runtime.ImageStart"
_JAVA_21 = 65
_UTF8, _CLASS, _METHOD, _NAME_AND_TYPE = 1, 7, 10, 12
_PUBLIC_CLASS, _PUBLIC_STATIC = 0x21, 0x09
_ALOAD_0, _RETURN, _INVOKESTATIC = 0x2A, 0xB1, 0xB8
_MAIN = ("main", "([Ljava/lang/String;)V")


def start_class_file(main_class: str) -> dict[str, bytes]:
    """Its path and its bytes, as JVMS 4.1 lays them out."""
    pool: list[bytes] = []

    def constant(tag: int, *indexes: int, data: bytes = b"") -> int:
        pool.append(pack(f">B{len(indexes)}H", tag, *indexes) + data)
        return len(pool)

    def text(value: str) -> int:
        data = _modified_utf8(value)
        return constant(_UTF8, len(data), data=data)

    def class_named(name: str) -> int:
        return constant(_CLASS, text(name.replace(".", "/")))

    def method(owner: str, name: str, descriptor: str) -> int:
        signature = constant(_NAME_AND_TYPE, text(name), text(descriptor))
        return constant(_METHOD, class_named(owner), signature)

    initialize = method("org.graalvm.nativeimage.VMRuntime", "initialize", "()V")
    main = method(main_class, *_MAIN)
    code = pack(">BHBBHB", _INVOKESTATIC, initialize, _ALOAD_0, _INVOKESTATIC, main, _RETURN)
    # One slot of stack and one variable, with no handlers or attributes.
    body = pack(">HHI", 1, 1, len(code)) + code + pack(">HH", 0, 0)
    names = class_named(START_CLASS), class_named("java.lang.Object")
    # No interfaces or fields, and one method, whose one attribute is its code.
    members = pack(">6H", _PUBLIC_CLASS, *names, 0, 0, 1)
    members += pack(">5HI", _PUBLIC_STATIC, *map(text, _MAIN), 1, text("Code"), len(body)) + body
    head = pack(">IHHH", 0xCAFEBABE, 0, _JAVA_21, len(pool) + 1)
    return {f"{START_CLASS.replace('.', '/')}.class": head + b"".join(pool) + members + b"\0\0"}


def _modified_utf8(text: str) -> bytes:
    """Each half of a surrogate pair is encoded by itself."""
    wide = text.encode("utf-16-be")
    return "".join(map(chr, unpack(f">{len(wide) // 2}H", wide))).encode(errors="surrogatepass")
