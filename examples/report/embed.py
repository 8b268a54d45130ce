"""Joins the page, its style and its script into a C array: embed.py HTML CSS JS OUTPUT."""
import sys
from pathlib import Path

html, css, script = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:4])
page = html.replace("@STYLE@", css).replace("@SCRIPT@", script).encode()
numbers = ",".join(str(byte) for byte in page)
Path(sys.argv[4]).write_text(
    f"const unsigned char report_page[] = {{{numbers},0}};\n", encoding="ascii")
