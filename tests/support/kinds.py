"""Small projects whose sources compile only under the flags in their names."""

import json

import pytest

from .project import Project

# The oldest CMake that can apply a plan to an unedited project, and the newest.
on_oldest_and_newest = pytest.mark.parametrize("cmake", ["3.19", "4.5"])

_NEEDS = {
    "v1.cpp": "!__SSE4_2__",
    "v2.cpp": "__SSE4_2__ && !__AVX__",
    "v3.cpp": "__AVX2__ && !__AVX512F__",
    "avx2.cpp": "__AVX2__",
    "aes.cpp": "__AES__",
    "no_aes.cpp": "!__AES__",
}
SOURCES = {name: f"#if !({need})\n#error wrong flags\n#endif\n" for name, need in _NEEDS.items()}


class Unedited(Project):
    def __init__(self, folder, cmake, languages, body, files=(), name="p", generator="Ninja"):
        text = f"cmake_policy(VERSION 3.19)\nproject({name} {languages})\n{body}"
        super().__init__(folder, None, cmake, generator, text)
        self.write(SOURCES)
        self.write({"any.cpp": "int any;", "other.cu": "__global__ void other() {}", **dict(files)})

    def apply_and_build(self, *settings, **options):
        """Returns all that was said."""
        return self.apply(*settings, **options) + self.build().said

    def lines(self):
        entries = json.loads((self.build_dir / "compile_commands.json").read_text())
        return [entry["command"] for entry in entries]
