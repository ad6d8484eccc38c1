"""Case and SHA-256, which C and Rust take from the standard library."""

from hashlib import sha256

CASED = "".join(it for it in map(chr, range(0x20000)) if it.upper() != it or it.lower() != it)
UNCASED = "×÷ĸ中\uffff😀\U0010ffff"
# Each side of where the padding needs another block.
SIZES = [0, 1, 55, 56, 63, 64, 65, 119, 120, 1000]


def test_every_cased_letter_and_each_length_of_padding(snippets):
    program = f"""
        print(upper("{CASED}{UNCASED}"))
        print(lower("{CASED}{UNCASED}"))
        for size in {SIZES} {{
          print(sha256(from at in range(0, size) select at * 37 - 300))
        }}
    """
    upper, lower, *digests = snippets.output(program).splitlines()
    for said, change in ((upper, str.upper), (lower, str.lower)):
        # Where Python gives several characters for one, the JVM's answer stands.
        pairs = zip(said, map(change, CASED + UNCASED), strict=True)
        assert [(ours, known) for ours, known in pairs if len(known) == 1 and ours != known] == []
    messages = (bytes((at * 37 - 300) % 256 for at in range(size)) for size in SIZES)
    assert digests == [str(list(sha256(each).digest())) for each in messages]
