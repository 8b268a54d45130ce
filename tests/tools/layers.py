"""Checks that the library's files use each other in one direction only.

Usage: layers.py BUILD [ROOT]

BUILD is a current clang build of the project at ROOT, which by default is this one. A file uses
another if it includes it, or if its object needs a symbol that the other's defines.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CLIENT = "src/client"
SHARED = ("src/world", "src/base")
# Top first. A folder may use itself and those after it in its stack, and nothing else in src.
STACKS = (
    (
        CLIENT,
        "src/client/view",
        "src/client/reconcile",
        "src/client/reconcile/selective",
        "src/client/predict",
        "src/client/effects",
        "src/client/entities",
        "src/client/ledger",
        "src/client/time",
        *SHARED,
    ),
    ("src/room", *SHARED),
)
CLIENT_HEADER = "src/client/client.h"
TABLE_HEADER = "src/world/table.h"
STAMPS = ("lineup", "version")
STAMP_KEEPERS = (TABLE_HEADER, "src/world/table.c", "src/world/audit.c")

COMMENT = r"/\*.*?\*/|//[^\n]*"
LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


@dataclass(frozen=True, order=True)
class Use:
    user: str
    used: str
    symbol: str = ""  # Empty for an include.

    def __str__(self) -> str:
        how = f"calls {self.symbol} in" if self.symbol else "includes"
        return f"{self.user} {how} {self.used}"


@dataclass(frozen=True)
class Unit:
    """How one .c file is compiled."""

    folder: Path
    command: list[str]
    output: Path


def relative(path: Path) -> str:
    """The path from the project's root, which is the working directory."""
    return os.path.relpath(path.resolve())


def blank(pattern: str, text: str) -> str:
    """Empties the comments or literals that match, and keeps the line numbers."""

    def replace(found: re.Match[str]) -> str:
        matches = re.fullmatch(pattern, found[0], re.S)
        return " " + "\n" * found[0].count("\n") if matches else found[0]

    return re.sub(f"{COMMENT}|{LITERAL}", replace, text, flags=re.S)


def read_sources() -> dict[str, str]:
    paths = sorted(Path("src").rglob("*.[ch]"))
    return {str(path): blank(COMMENT, path.read_text()) for path in paths}


def read_units(build: Path, sources: dict[str, str]) -> dict[str, Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        folder = Path(entry["directory"])
        file, output = relative(folder / entry["file"]), folder / entry["output"]
        if file in sources and output.exists():
            units[file] = Unit(folder, shlex.split(entry["command"]), output)
    for file in sources:
        if file.endswith(".c") and file not in units and is_layered(file):
            sys.exit(f"layers.py: {build} has no object for {file}.")
    return units


def includes(sources: dict[str, str]) -> Iterator[Use]:
    for file, text in sources.items():
        for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', text, re.M):
            places = (relative(folder / name) for folder in (Path(file).parent, Path("src")))
            if found := next((place for place in places if place in sources), None):
                yield Use(file, found)


def calls(units: dict[str, Unit]) -> Iterator[Use]:
    needs, definers = [], {}
    for file, unit in units.items():
        listing = subprocess.check_output(["nm", "-gP", unit.output], text=True)
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                needs.append((file, symbol))
            else:
                definers[symbol] = file
    return (Use(file, definers[symbol], symbol) for file, symbol in needs if symbol in definers)


def is_within(file: str, folder: str) -> bool:
    return file.startswith(folder + "/")


def is_layered(file: str) -> bool:
    return any(is_within(file, folder) for stack in STACKS for folder in stack)


def module(file: str) -> str:
    return os.path.splitext(file)[0]


def circle_through(start: str, graph: dict[str, dict[str, Use]]) -> list[Use]:
    """A shortest way from a module back to itself, or nothing."""
    ways: deque[tuple[str, list[Use]]] = deque([(start, [])])
    seen = set()
    while ways:
        here, way = ways.popleft()
        for there, use in graph.get(here, {}).items():
            if there == start:
                return [*way, use]
            if there not in seen:
                seen.add(there)
                ways.append((there, [*way, use]))
    return []


def circles(uses: list[Use]) -> Iterator[str]:
    graph: dict[str, dict[str, Use]] = {}
    # Calls first: of two uses between the same modules, a call says more.
    for use in sorted(uses, key=lambda it: not it.symbol):
        user, used = module(use.user), module(use.used)
        if user != used and is_within(user, CLIENT) and is_within(used, CLIENT):
            graph.setdefault(user, {}).setdefault(used, use)
    found = [circle for start in sorted(graph) if (circle := circle_through(start, graph))]
    if found:
        yield f"{len(found)} modules lie on circles. A shortest one:"
        yield from (f"  {use}" for use in min(found, key=len))


def uses_against_the_order(sources: dict[str, str], uses: list[Use]) -> Iterator[str]:
    below = {folder: stack[at:] for stack in STACKS for at, folder in enumerate(stack)}
    for folder in sorted({os.path.dirname(it) for it in sources if is_layered(it)} - set(below)):
        yield f"{folder} has no place in the order"
    told = set()
    for use in uses:
        allowed = below.get(os.path.dirname(use.user))
        if allowed and os.path.dirname(use.used) not in allowed:
            if (use.user, use.used) not in told:
                told.add((use.user, use.used))
                yield str(use)


def uses_of_the_whole_client(sources: dict[str, str], uses: list[Use]) -> Iterator[str]:
    for file, text in sources.items():
        if not is_within(os.path.dirname(file), CLIENT):
            continue
        faults = [f"includes {CLIENT_HEADER}"] if Use(file, CLIENT_HEADER) in uses else []
        code = blank(LITERAL, text)
        if found := re.search(r"\bpred_client\b", code):
            line = code.count("\n", 0, found.start()) + 1
            faults.append(f"uses pred_client, first on line {line}")
        if faults:
            yield f"{file} {' and '.join(faults)}"


def with_deprecated_stamps(header: str) -> str:
    struct = re.search(r"\bstruct pd_stamps\s*\{.*?\}", header, re.S)
    body = struct[0] if struct else ""
    marked, count = re.subn(
        rf"\b({'|'.join(STAMPS)})\b", r'\1 __attribute__((deprecated("table stamp")))', body
    )
    if count != len(STAMPS):
        sys.exit(f"layers.py: {TABLE_HEADER} has no pd_stamps with {' and '.join(STAMPS)}.")
    return f'#line 1 "{Path(TABLE_HEADER).resolve()}"\n{header.replace(body, marked)}'


def includers(header: str, uses: list[Use]) -> set[str]:
    """The header, and the files that include it at any remove."""
    found = {header}
    while more := {it.user for it in uses if not it.symbol and it.used in found} - found:
        found |= more
    return found


def warnings_with(header: Path, unit: Unit) -> str:
    """Parses a unit after `header`, whose guard then keeps the original out."""
    flags = [it for it in unit.command[1:] if re.match("-I|-D|-U|-std=", it)]
    compiler = [word for word in unit.command if "clang" in os.path.basename(word)][:1]
    if not compiler:
        sys.exit("layers.py: the build is not clang's.")
    command = [*compiler, *flags, "-fsyntax-only", "-include", str(header), unit.command[-1]]
    done = subprocess.run(command, cwd=unit.folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stderr


def touched_stamps(
    sources: dict[str, str], units: dict[str, Unit], uses: list[Use]
) -> Iterator[str]:
    """Other structs have members of these names, so the compiler says which are a table's."""
    lines: dict[str, set[int]] = {}
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "table.h")
        header.write_text(with_deprecated_stamps(sources[TABLE_HEADER]))
        for unit in (units[file] for file in includers(TABLE_HEADER, uses) & set(units)):
            said = warnings_with(header, unit)
            for path, line in re.findall(r"^(.+):(\d+):\d+: warning: .*table stamp", said, re.M):
                lines.setdefault(relative(unit.folder / path), set()).add(int(line))
    for file in sorted(set(lines) - set(STAMP_KEEPERS)):
        yield f"{file}:{','.join(map(str, sorted(lines[file])))}"


def main(build: str, root: str = str(Path(__file__).resolve().parents[2])) -> None:
    folder = Path(build).resolve()
    os.chdir(root)
    sources = read_sources()
    units = read_units(folder, sources)
    uses = sorted({*includes(sources), *calls(units)})
    rules = {
        "The client's modules must form no circle": circles(uses),
        "Includes and calls must point down the order": uses_against_the_order(sources, uses),
        "The client's parts must not know the whole": uses_of_the_whole_client(sources, uses),
        "Only tables may touch their lineup and version": touched_stamps(sources, units, uses),
    }
    broken = {rule: faults for rule, found in rules.items() if (faults := list(found))}
    for rule, faults in broken.items():
        print(f"{rule}:", *faults, sep="\n  ")
    sys.exit(1 if broken else 0)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
