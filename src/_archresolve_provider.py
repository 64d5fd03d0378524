"""Announces archresolve's hook to scikit-build-core.

Python calls register() as it starts: through archresolve.start from 3.15 (PEP 829), and through
archresolve.pth before that.

scikit-build-core looks for providers in an entry-point group whose name has hyphens. Declared in
the usual way, that name stops pip on Python 3.10, and makes pkg_resources raise for every program
in the environment. So the entry point is offered through importlib.metadata's finder protocol,
and only to a process that runs scikit-build-core.
"""

import sys

_FILES = {
    "METADATA": "Metadata-Version: 2.1\nName: archresolve-provider\nVersion: 1\n",
    "entry_points.txt": "[scikit-build-core.config.default]\narchresolve = archresolve.hook:config",
}


class _Finder:
    def find_spec(self, *_: object, **__: object) -> None:
        return None

    def find_distributions(self, context: object = None) -> list[object]:
        if "scikit_build_core" not in sys.modules or getattr(context, "name", None):
            return []
        from importlib import metadata, util
        from pathlib import Path

        class Provider(metadata.Distribution):
            def read_text(self, filename: str) -> str | None:
                return _FILES.get(filename)

            def locate_file(self, path: object) -> Path:
                return Path(__file__).parent / str(path)

        # pip's isolated builds run the outer environment's .pth files, and then hide its packages.
        # A folder left by an uninstall is found too, as a namespace package, which has no origin.
        package = util.find_spec("archresolve")
        if package is None or package.origin is None:
            return []
        return [Provider()]


def register() -> None:
    """Safe to repeat: an isolated build runs the start-up files of two environments."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.append(_Finder())
