#!/usr/bin/env python3
"""Writes the core as predict.c and predict.h, for engines with a build of their own."""

import argparse
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUTSIDE_CORE = ("net", "report")
INCLUDE = re.compile(r'^#include (?:<(pred/[^>]+)>|"([^"]+)").*\n', re.MULTILINE)
PROLOGUE = """#include "predict.h"

/* Joining the files sets these off: a header's inline function may go unused, and a local may share
 * its name with another file's static function. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wshadow"
#endif
"""


def expand(path: Path, seen: set[Path]) -> str:
    """A file's text with the project's headers written in, each where it is first included."""

    def header(include: re.Match[str]) -> str:
        public, private = include.groups()
        return expand(ROOT / "include" / public if public else ROOT / "src" / private, seen)

    if path in seen:
        return ""
    seen.add(path)
    text = INCLUDE.sub(header, path.read_text(encoding="utf-8"))
    return f"\n/* ----- {path.relative_to(ROOT).as_posix()} ----- */\n\n{text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the two files")
    folder: Path = parser.parse_args().folder

    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    banner = f"/* libpredict, joined into one file by src/package/amalgamate.py.\n\n{licence}*/\n"
    sources = sorted(path for path in ROOT.glob("src/**/*.c")
                     if path.relative_to(ROOT / "src").parts[0] not in OUTSIDE_CORE)
    seen: set[Path] = set()
    header = expand(ROOT / "include/pred/pred.h", seen)
    source = PROLOGUE + "".join(expand(path, seen) for path in sources)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in ("predict.h", header), ("predict.c", source):
            (folder / name).write_text(banner + re.sub(r"\n{3,}", "\n\n", text), encoding="utf-8")
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
