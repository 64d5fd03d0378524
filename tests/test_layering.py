"""Imports run one way."""

import ast
import importlib.util

from support import tools

PACKAGE = tools.CHECKOUT / "src" / "archresolve"
# A module may import from its own line and those below, except that the packages on a line that
# starts with "|" know nothing of each other.
LAYERS = """
__init__ __main__ cli hook api
| binary doctor
output
resolver resolve_cpu resolve_cuda hard_coded requirements
survey
plan request machine machine_files snapshot sources pyproject settings handoff
| cpu cuda mlu
given build routes headers progress text
notes system
""".strip().splitlines()
DEPTH = {name: depth for depth, line in enumerate(LAYERS) for name in line.strip("| ").split()}


def imports():
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        home = ".".join(["archresolve", *parts[:-1]])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), home)
                for alias in node.names:
                    yield parts[0], f"{base}.{alias.name}".split(".")[1]
            elif isinstance(node, ast.Import):
                yield from ((".".join(parts), alias.name) for alias in node.names)


def test_no_import_goes_against_the_flow():
    inner = {(a, b) for a, b in imports() if b in DEPTH and a in DEPTH and a != b}
    apart = {(a, b) for a, b in inner if DEPTH[a] == DEPTH[b] and LAYERS[DEPTH[a]].startswith("|")}
    assert len(inner) > 50
    assert {(a, b) for a, b in inner if DEPTH[a] > DEPTH[b]} | apart == set()


def test_every_module_has_a_layer():
    found = {path.stem for path in PACKAGE.iterdir() if path.suffix in (".py", "")}
    assert found - {"__pycache__"} == set(DEPTH)


def test_one_module_runs_programs():
    assert {a for a, b in imports() if b == "subprocess"} == {"system", "cli.run"}
