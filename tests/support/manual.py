"""The manual's pages, and the code blocks in them."""

import re

from . import tools

PATTERNS = ("README*.md", "CONTRIBUTING.md", "examples/README.md", "docs/**/*.md")
PAGES = {
    path.relative_to(tools.CHECKOUT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in PATTERNS
    for path in sorted(tools.CHECKOUT.glob(pattern))
}

# The project that the reference pages assume.
PROJECT = """project(demo CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES native)
add_library(ops STATIC ops.cpp ops.cu)"""
SOURCES = {"ops.cpp": "int x;", "ops.cu": "__global__ void k() {}", "bf16.cu": ""}


def blocks(page):
    """The language and the text of each block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.M | re.S)


def written_in(language):
    """The page and the text of each such block in the manual."""
    return [(page, text) for page in PAGES for kind, text in blocks(page) if kind == language]
