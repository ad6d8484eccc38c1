"""The sizes past which a source file is refused."""

MAX_FILE_CHARACTERS = 16_000_000
MAX_NUMBER_DIGITS = 4_000
MAX_NAME_CHARACTERS = 4_000
# Brackets, blocks, types and prefix operators inside one another.
MAX_NESTING = 256
# Operators, calls or `else if` branches in a row. Each link makes the tree one level deeper.
MAX_CHAIN = 10_000
MAX_SYNTAX_ERRORS = 20
