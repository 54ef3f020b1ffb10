"""Checks that each link in the Markdown pages reaches a file and a heading, and that each path in
backquotes exists."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = "backends|base|bench|blas|cli|cmake|dispatch|docs|examples|ptx|scripts|tests"


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def find_faults(page: Path) -> Iterator[str]:
    text = prose_of(page)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"the link to {link} is broken"
    for path in re.findall(rf"`((?:{SOURCES})/[\w./*-]+)`", text):
        if not any(ROOT.glob(path)):
            yield f"there is no {path}"


def main() -> None:
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    faults = [f"{page.relative_to(ROOT)}: {fault}" for page in pages for fault in find_faults(page)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
