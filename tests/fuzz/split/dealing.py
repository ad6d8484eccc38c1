"""Deals a draft's declarations into libraries, under awkward names, and edits the result."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace
from random import Random

from tests.fuzz.split import awkward
from tests.fuzz.split.draft import FIRST_NUMBER, TOKEN, Declaration, draft

_ENTRY = "main.mochi"


@dataclass
class _Library:
    place: str
    # What its importers call it.
    alias: str
    # A directory of two files with a `package` clause, or else one file without.
    is_package: bool
    # What its own types and values are called, where that is not their token.
    names: dict[str, str] = field(default_factory=dict)
    heading: str = ""

    @property
    def files(self) -> list[str]:
        stems = [f"{self.place}/one", f"{self.place}/Two"] if self.is_package else [self.place]
        return [f"{stem}.mochi" for stem in stems]


class SplitProgram:
    """The last library is the program's own file."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._random = random = Random(seed)
        self._draft = draft(seed, random)
        self._places = awkward.some(awkward.PLACES, random, 2)
        types, values = (awkward.some(pool, random, 3) for pool in (awkward.TYPES, awkward.VALUES))
        self._libraries = [
            _Library(self._places.pop(), values.pop(), random.random() < 0.6)
            for _ in range(random.randint(2, 4))
        ]
        self._libraries.append(_Library(_ENTRY.removesuffix(".mochi"), "", False))
        self._homes: dict[str, int] = {}
        self._deal()
        self._exported = {each.name for each in self._draft.declarations if random.random() < 0.3}
        # Programs print the names of records, variants and fields, so both forms must have them.
        self._printed: dict[str, str] = {}
        self._name_printed(types, values)
        self._name_the_rest(types, values)

    @property
    def entry(self) -> str:
        return f"p{self.seed}/{_ENTRY}"

    def single_file(self) -> str:
        texts = [each.text for each in self._draft.declarations] + [self._draft.statements]
        return TOKEN.sub(lambda found: self._printed.get(found[0], found[0]), "\n".join(texts))

    def files(self) -> dict[str, str]:
        """A library that has no declaration has no file."""
        owners = self._owners()
        parts = [(self._homes[each.name], each.text) for each in self._draft.declarations]
        parts.append((len(self._libraries) - 1, self._draft.statements))
        needed = [(home, owners[t].name) for home, text in parts for t in _tokens(text, owners)]
        exported = self._exported | {name for home, name in needed if self._homes[name] != home}
        files: dict[str, str] = {}
        for home in sorted({home for home, _ in parts}):
            for path, text in self._library_files(home, exported, owners).items():
                files[f"p{self.seed}/{path}"] = text
        return files

    def edit(self) -> None:
        ways = [self._edit_body, self._edit_body, self._shift_lines, self._grow_type]
        ways += [self._grow_type, self._export_more, self._move_declaration, self._move_library]
        before = self.files()
        while self.files() == before:
            self._random.choice(ways)(self._random.choice(self._draft.declarations))

    def _owners(self) -> dict[str, Declaration]:
        declarations = self._draft.declarations
        return {name: each for each in declarations for name in (each.name, *each.variants)}

    def _used_by(self, declaration: Declaration) -> set[str]:
        owners = self._owners()
        return {owners[t].name for t in _tokens(declaration.text, owners)} - {declaration.name}

    def _deal(self) -> None:
        """Variables keep their order, since their values can have effects."""
        declarations, last_variable = self._draft.declarations, 0
        for position, each in enumerate(declarations):
            lowest = [self._homes[name] for name in self._used_by(each)]
            lowest += [last_variable] * (each.kind == "variable")
            reach = len(self._libraries) * (position + 2) // (len(declarations) + 2)
            self._homes[each.name] = home = max([self._random.randint(0, reach), *lowest])
            last_variable = home if each.kind == "variable" else last_variable

    def _name_printed(self, types: list[str], values: list[str]) -> None:
        aliases = {each.alias for each in self._libraries}
        types[:] = [name for name in types if name not in aliases]
        tokens = list(dict.fromkeys(TOKEN.findall(self.single_file())))
        self._random.shuffle(tokens)
        for token in tokens:
            is_type = token[0] == "R" or not token[-1].isdigit()
            is_member = not is_type and (token[0] == "m" or int(token[1:]) < FIRST_NUMBER)
            pool = types if is_type else values if is_member else []
            if len(pool) > 3 and self._random.random() < 0.8:
                name = self._printed[token] = pool[-1]
                for each in (types, values):
                    each[:] = [other for other in each if other != name]

    def _name_the_rest(self, types: list[str], values: list[str]) -> None:
        """Each library draws from the same few names, so that several have one name."""
        owners = self._owners()
        for home, library in enumerate(self._libraries):
            texts = [each.text for each in self._declared_in(home)]
            texts += [self._draft.statements] * (library is self._libraries[-1])
            own_types, own_values = types[:], self._random.sample(values, len(values))
            for token in dict.fromkeys(TOKEN.findall("\n".join(texts))):
                is_own = token not in owners or self._homes[owners[token].name] == home
                is_value = token[0] in "fv" and int(token[1:]) >= FIRST_NUMBER
                is_type = token[0] in "UA" and token[-1].isdigit()
                pool = own_types if is_type else own_values if is_value else []
                if is_own and pool and (token in owners or self._random.random() < 0.3):
                    name = pool.pop()
                    # In a pattern, a name with a capital is taken for a misspelled variant.
                    if token in owners or is_type or not name[0].isupper():
                        library.names[token] = name

    def _declared_in(self, home: int) -> list[Declaration]:
        return [each for each in self._draft.declarations if self._homes[each.name] == home]

    def _library_files(
        self, home: int, exported: set[str], owners: dict[str, Declaration]
    ) -> dict[str, str]:
        library = self._libraries[home]
        bodies: list[list[str]] = [[] for _ in library.files]
        for each in self._declared_in(home):
            file = 0 if each.kind == "variable" else int(each.name[1:]) % len(bodies)
            bodies[file].append("export " * (each.name in exported) + each.text)
        # A top level runs after those of its imports, so this keeps the variables in order.
        earlier = [self._homes[e.name] for e in self._draft.declarations if e.kind == "variable"]
        waits = max((each for each in earlier if each < home), default=None)
        imports = [{waits} - {None} if home in earlier else set(), set()]
        if library is self._libraries[-1]:
            bodies[0].append(self._draft.statements)
            imports[0] = {waits} - {None}
        files = {}
        for path, body, imported in zip(library.files, bodies, imports, strict=False):
            text = "\n".join(body)
            imported |= {self._homes[owners[t].name] for t in _tokens(text, owners)} - {home}
            head = [library.heading, f"package {library.alias}" * library.is_package]
            head += [self._import(path, self._libraries[each]) for each in sorted(imported)]
            text = TOKEN.sub(lambda found: self._spell(found[0], home, owners), text)
            files[path] = "\n".join([*head, text, ""])
        return files

    def _import(self, importer: str, library: _Library) -> str:
        target = library.place if library.is_package else library.files[0]
        path = posixpath.relpath(target, posixpath.dirname(importer) or ".")
        return f'import "./{path}"' + f" as {library.alias}" * (not library.is_package)

    def _spell(self, token: str, home: int, owners: dict[str, Declaration]) -> str:
        owner = self._homes[owners[token].name] if token in owners else home
        library = self._libraries[owner]
        name = self._printed.get(token) or library.names.get(token, token)
        return name if owner == home else f"{library.alias}.{name}"

    def _rewrite(self, old: Declaration, text: str) -> None:
        declarations = self._draft.declarations
        declarations[declarations.index(old)] = replace(old, text=text)

    def _edit_body(self, chosen: Declaration) -> None:
        if chosen.kind == "function":
            added = f"print({{edited: {self.seed}}}, Some({self.seed}))"
            self._rewrite(chosen, chosen.text.replace("\n", f"\n{added}\n", 1))

    def _shift_lines(self, chosen: Declaration) -> None:
        self._libraries[self._homes[chosen.name]].heading += "// Edited.\n\n"

    def _grow_type(self, chosen: Declaration) -> None:
        if chosen.kind == "union":
            self._rewrite(chosen, chosen.text.replace(" = ", " = Added(count: float) | ", 1))
        elif chosen.kind == "record":
            self._rewrite(chosen, chosen.text.replace("\n", "\nadded: list<int>?\n", 1))

    def _export_more(self, chosen: Declaration) -> None:
        self._exported ^= {chosen.name}

    def _move_declaration(self, chosen: Declaration) -> None:
        users = [e for e in self._draft.declarations if chosen.name in self._used_by(e)]
        low = max((self._homes[name] for name in self._used_by(chosen)), default=0)
        high = min((self._homes[each.name] for each in users), default=len(self._libraries) - 1)
        if chosen.kind != "variable":
            self._homes[chosen.name] = self._random.randint(low, high)

    def _move_library(self, chosen: Declaration) -> None:
        library = self._libraries[self._homes[chosen.name]]
        if library is not self._libraries[-1]:
            library.place = self._places.pop()


def _tokens(text: str, owners: dict[str, Declaration]) -> list[str]:
    """Those that name something of the top level."""
    return [token for token in TOKEN.findall(text) if token in owners]
