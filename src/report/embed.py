"""Joins the page, its style and its scripts into a C array: embed.py HTML CSS JS... OUTPUT.

The scripts become one, in the order given, so their imports of each other are left out.
"""
import re
import sys
from pathlib import Path

html, css, *modules = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:-1])
script = re.sub(r"^import [^;]*;\n|^export ", "", "".join(modules), flags=re.MULTILINE)
page = html.replace("@STYLE@", css).replace("@SCRIPT@", script).encode()
numbers = ",".join(str(byte) for byte in page)
Path(sys.argv[-1]).write_text(
    f"const unsigned char report_page[] = {{{numbers},0}};\n", encoding="ascii")
