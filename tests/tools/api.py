"""Prints docs/api.md, made from the public headers."""

import re

from headers import Entry, headers

# The order in which a newcomer needs them.
ORDER = ["game", "step", "wire", "client", "event", "room", "sim", "quic", "ws", "enet", "browser",
         "match", "check", "record", "character", "message", "transport", "member", "base", "pred"]


def markdown(text: str) -> str:
    """Sets names as code, and keeps other text from being read as markup."""
    pieces = re.split(r"(`[^`]*`|\b(?:pred|PRED)_\w*(?:\([^()]*\))?)", text)
    return "".join(
        f"`{piece.strip('`')}`" if index % 2 else re.sub(r"([*<|])", r"\\\1", piece)
        for index, piece in enumerate(pieces)
    )


def bullet(entry: Entry) -> str:
    code = f"`{entry.code}`"
    if entry.kind in ("struct", "enum"):
        code = f"**{code}**"
    comment = markdown(entry.comment).replace("\n\n", " ")
    return f"- {code}: {comment}" if comment else f"- {code}"


def members(entries: list[Entry]) -> list[str]:
    """A line for each member, but one for a run of members that have no comment."""
    lines: list[str] = []
    for index, member in enumerate(entries):
        if index and not member.comment and not entries[index - 1].comment:
            lines[-1] += f", `{member.code}`"
        else:
            lines.append("  " + bullet(member))
    return lines


def section(name: str, entries: list[Entry]) -> list[str]:
    lines = ["", f"## pred/{name}", "", markdown(entries[0].comment), ""]
    for entry in entries[1:]:
        if entry.kind == "heading":
            title, _, rest = entry.comment.strip("- ").partition(". ")
            lines += ["", f"### {markdown(title)}", "", markdown(rest), ""]
        else:
            lines += [bullet(entry), *members(entry.members)]
    return lines


def main() -> None:
    found = headers()
    names = sorted(found, key=lambda name: ORDER.index(name.removesuffix(".h")))
    lines = [
        "# API reference",
        "",
        "Made from the comments in `include/pred` by `tests/run renew api`. In a config struct, a"
        " value at the end of a member's description is its default.",
        "",
        " · ".join(f"[{name}](#pred{name.replace('.', '')})" for name in names),
    ]
    for name in names:
        lines += section(name, found[name])
    print(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


if __name__ == "__main__":
    main()
