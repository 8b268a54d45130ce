"""Checks that each C block in the docs is a run of lines from a file that the build compiles.

The line before a block names the file: <!-- from: examples/minimal.c -->. Indentation is ignored.
"""

import json
import re
import sys
from pathlib import Path

BLOCK = re.compile(
    r"^(?: *<!-- from: (?P<source>\S+) -->\n+)? *```[cC] *\n(?P<code>.*?)^ *```",
    re.DOTALL | re.MULTILINE,
)


def compiled_files(root: Path, build: Path) -> set[Path]:
    """What this build compiles, what a build for another platform would, and their headers."""
    commands = json.loads((build / "compile_commands.json").read_text())
    files = {(build / command["file"]).resolve() for command in commands}
    for top in "src", "tests", "examples":
        for script in (root / top).rglob("meson.build"):
            names = re.findall(r"'([^']+\.c)'", script.read_text())
            files |= {(script.parent / name).resolve() for name in names}
        files |= set((root / top).rglob("*.h"))
    return files | set(root.glob("include/pred/*.h"))


def unindented(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def fault(block: re.Match[str], root: Path, compiled: set[Path]) -> str | None:
    source = block["source"]
    if not source:
        return "this C block needs <!-- from: path/to/file.c --> before it"
    if root / source not in compiled:
        return f"the build does not compile {source}"
    if unindented(block["code"]) not in unindented((root / source).read_text()):
        return f"this block is not a run of lines of {source}"
    return None


def main(root: Path, build: Path) -> int:
    compiled = compiled_files(root, build)
    status = 0
    for page in [*root.glob("README.md"), *sorted(root.glob("docs/*.md"))]:
        text = page.read_text()
        for block in BLOCK.finditer(text):
            if message := fault(block, root, compiled):
                line = text.count("\n", 0, block.start()) + 1
                print(f"{page.relative_to(root)}:{line}: {message}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
