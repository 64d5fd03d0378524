"""A configuration file of clang's may name another processor, which no flag on the line shows."""

import functools
import re
from collections.abc import Callable, Sequence

from ..base.system import System

_OPTION = re.compile(r"(?<![\w-])--config[= ;]([^\s;>]+)")


def reader(compiler: Sequence[str], system: System) -> Callable[[str], str]:
    """Puts the --target that each --config stands for in its place. It asks the compiler once."""

    @functools.cache
    def as_target(file: str) -> str:
        output = system.run([*compiler, "--config", file, "-dumpmachine"])
        return f"--target={output.out.strip()}" if output.ok else ""

    def with_targets(flags: str) -> str:
        if not compiler or "--config" not in flags:
            return flags
        return _OPTION.sub(lambda found: as_target(found[1].strip('"')), flags)

    return with_targets
