"""`cmake --workflow` takes no -D, so its folder is configured with ours first, and remembers."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..base.environment import EXPORT_MARK
from ..base.notes import ResolveError, unmet
from ..base.text import decode


def configure_first(
    cmake: str, given: Sequence[str], ours: Sequence[str], env: Mapping[str, str]
) -> list[str]:
    """Returns the arguments for the workflow itself."""
    names = [word.removeprefix("--preset=") for word in given if word != "--preset"]
    files = ("CMakeUserPresets.json", "CMakePresets.json")
    workflows = (each for name in files for each in _workflows(name, ()))
    workflow = next((each for each in workflows if each.get("name") in names), None)
    if workflow is None:
        message = f"no workflow preset of `cmake {' '.join(given)}` is in the presets files here"
        fix = "run its steps one by one, starting with `archresolve run -- cmake --preset NAME`"
        raise unmet("choice-not-reached", message, fix)
    try:
        preset = str(workflow["steps"][0]["name"])
    except (LookupError, TypeError):  # CMake will say what is wrong with it
        return list(given)
    fresh = ["--fresh"] if "--fresh" in given else []
    command = [cmake, "--preset", preset, *fresh, *ours]
    if status := subprocess.call(command, env=env):
        raise SystemExit(status)
    return [word for word in given if word != "--fresh"]


def from_script(given: Sequence[str]) -> int:
    """For a `cmake --workflow` inside a command that was started by `run`."""
    ours = shlex.split(os.environ[EXPORT_MARK + "CMAKE_ARGUMENTS"])
    try:
        return subprocess.call(["cmake", *configure_first("cmake", given, ours, os.environ)])
    except ResolveError as failure:
        print(failure, file=sys.stderr)
        return failure.status


def _workflows(path: str, including: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    try:
        with open(path, "rb") as file:
            presets = json.loads(decode(file.read()))
        workflows, includes = presets.get("workflowPresets", []), presets.get("include", [])
    except (OSError, ValueError, AttributeError):  # a file is optional, and CMake reports a bad one
        return
    yield from workflows
    for name in includes:
        name = re.sub(r"\$penv\{(\w+)\}", lambda found: os.environ.get(found[1], ""), name)
        name = name.replace("${sourceDir}", os.getcwd()).replace("${fileDir}", ".")
        included = os.path.normpath(os.path.join(os.path.dirname(path), name))
        if included not in including:
            yield from _workflows(included, (*including, included))
