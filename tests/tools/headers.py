"""Reads the public headers' declarations with their comments. It relies on clang-format's style."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMENT = r"/\*(?:(?!\*/).)*\*/"
BOILERPLATE = re.compile(
    r"^#if defined\(_WIN32\).*?^#endif|^#ifdef __cplusplus.*?^#endif"
    r"|^#(?:include|ifndef|endif|define \w+_H$)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
# A lone comment; or a macro or a declaration, with the comments before and beside it.
ENTRY = re.compile(
    rf"\s*(?:(?P<heading>{COMMENT})\n\n"
    rf"|(?P<before>{COMMENT})?\s*"
    r"(?P<code>#define(?:\\\n|[^\n])*"
    r"|(?:typedef )?(?:struct|enum)[\w ]*\{(?P<body>.*?)\}[\w ]*;"
    r"|[^;]+;)"
    rf" *(?P<beside>{COMMENT})?)",
    re.DOTALL,
)
ENUMERATOR = re.compile(
    rf"\s*(?P<before>{COMMENT})?\s*(?P<code>\w+(?: =[^,/]+)?),? *(?P<beside>{COMMENT})?", re.DOTALL
)


@dataclass
class Entry:
    """`kind` is heading, macro, struct, enum or declaration. `code` leaves out any body."""

    kind: str
    code: str
    comment: str
    members: list["Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What is declared: the last name, if there are several. Empty for an unnamed enum."""
        found = re.search(r"(\w+)(?:\(|\)\(| =|\[|$)", self.code.removeprefix("enum"))
        return found[1] if found else ""


def prose(comment: str | None) -> str:
    """A comment's text, with a line for each paragraph."""
    text = re.sub(r"^ *\*(?: |$)", "", (comment or "")[2:-2], flags=re.MULTILINE)
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def entry(found: re.Match[str]) -> Entry:
    parts = found.groupdict()
    if parts.get("heading"):
        return Entry("heading", "", prose(parts["heading"]))
    comment = f"{prose(parts['before'])} {prose(parts['beside'])}".strip()
    code = " ".join(parts["code"].split()).removeprefix("PRED_API ").removesuffix(";")
    if parts.get("body"):
        head = code.split("{")[0].removeprefix("typedef ").strip()
        kind = head.split()[0]
        return Entry(kind, head, comment, parse(parts["body"], kind == "enum"))
    if code.startswith("#define"):
        return Entry("macro", re.split(r"(?<=\)) | (?!.*\))", code[8:], maxsplit=1)[0], comment)
    return Entry("declaration", code, comment)


def parse(text: str, enumerators: bool = False) -> list[Entry]:
    entries = []
    while text.strip():
        found = (ENUMERATOR if enumerators else ENTRY).match(text)
        if not found:
            raise ValueError(f"cannot read the declaration at: {text.strip()[:80]}")
        entries.append(entry(found))
        text = text[found.end():]
    return entries


def headers() -> dict[str, list[Entry]]:
    """Each header's entries by its name. The first is the heading that describes the header."""
    return {
        path.name: parse(BOILERPLATE.sub("\n", path.read_text()))
        for path in sorted(ROOT.glob("include/pred/*.h"))
        if path.name != "member.h"  # The workings of a macro; it declares nothing for hosts.
    }
