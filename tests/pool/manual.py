"""Finds the examples in README.md, docs/ and man/."""

import re
from typing import NamedTuple

from harness import TESTS

TOP = TESTS.parent
MARKDOWN = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
MAN_PAGES = sorted(page for page in TOP.glob("man/*") if not page.is_symlink())


class Example(NamedTuple):
    page: str
    line: int
    kind: str  # sh, console, crontab, c, conf, declaration, message, or text for a picture
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def kind_in_man_page(page, text):
    if text.startswith("$ "):
        return "console"
    if page.suffix == ".7":
        return "message" if text.startswith("FROM ") else "text"
    return {".1": "sh", ".3": "declaration", ".5": "conf"}.get(page.suffix, "")


def examples():
    for page in MARKDOWN + MAN_PAGES:
        source = page.read_text()
        block = r"(?ms)^ *```(\w*)\n(.*?)^ *```$" if page in MARKDOWN else r"(?ms)^\.Bd -literal([^\n]*)\n(.*?)^\.Ed$"
        for found in re.finditer(block, source):
            kind, text = found.groups()
            if page in MAN_PAGES:
                text = text.replace("\\&", "").replace("\\e", "\\")
                kind = kind_in_man_page(page, text)
            yield Example(str(page.relative_to(TOP)), source.count("\n", 0, found.start()) + 1, kind, text)


def commands_in_prose():
    """The spans such as `lbc up --slurm N`, each with its page."""
    for page in MARKDOWN + MAN_PAGES:
        for found in re.finditer(r"(?m)`(lb(?:c|run|sh) [^`]+)`|^\.Ql (lb(?:c|run|sh) .*)", page.read_text()):
            yield page.name, found[1] or found[2]


def links():
    for page in MARKDOWN:
        for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
            path, _, anchor = target.partition("#")
            yield page.name, page.parent / path if path else page, anchor


def anchors_of(page):
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", page.read_text())]
