"""Configuring and building a copy of a project with real CMake."""

import json
import re
import shutil

from . import tools

PROJECTS = tools.CHECKOUT / "tests" / "projects"


class Project:
    def __init__(self, folder, name, cmake=None, generator="Ninja", text=None):
        """A folder of tests/projects or examples, or only the `text` of a CMakeLists.txt."""
        self.source, self.build_dir = folder / "source", folder / "build"
        self.cmake, self.generator = tools.cmake(cmake), generator
        tools.program("ninja" if generator.startswith("Ninja") else "make")
        if name and name.startswith("examples/"):
            shutil.copytree(tools.CHECKOUT / name, self.source)
            return
        shutil.copytree(PROJECTS / "sources", self.source)
        if name:
            shutil.copytree(PROJECTS / name, self.source, dirs_exist_ok=True)
        else:
            self.write({"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.18)\n{text}\n"})

    def write(self, files):
        tools.tree(self.source, files)
        return self

    def command(self, *arguments):
        where = ["-S", self.source, "-B", self.build_dir, "-G", self.generator]
        return [self.cmake, *where, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *arguments]

    def configure(self, *arguments, fails=False):
        """For a project that includes the module. Returns what CMake said."""
        module = f"-DCMAKE_MODULE_PATH={tools.CHECKOUT}/cmake"
        return self._configure(module, *arguments, fails=fails)

    def apply(self, *settings, before=(), after=(), fails=False):
        """`cmake $(archresolve --cmake-args)`, for a project that does not."""
        words = tools.archresolve(*settings, "--cmake-args").stdout.split()
        return self._configure(*before, *words, *after, fails=fails)

    def _configure(self, *arguments, fails):
        done = tools.run(*self.command(*arguments), check=False)
        assert (done.returncode != 0, "Traceback" in done.said) == (fails, False), done.said
        assert "CMake Warning (dev)" not in done.said, done.said
        return done.said

    def build(self, check=True):
        return tools.run(self.cmake, "--build", self.build_dir, check=check)

    def verdict(self):
        """What the audit says, without building anything else."""
        command = [self.cmake, "--build", self.build_dir, "--target", "archresolve_audit"]
        said = tools.run(*command, check=False).said
        return said[said.index("archresolve: ") :]

    def built(self, name):
        self.build()
        return self.build_dir / name

    def compile_line(self, source):
        entries = json.loads((self.build_dir / "compile_commands.json").read_text())
        [line] = [entry["command"] for entry in entries if entry["file"].endswith("/" + source)]
        return line

    def cpu_flags(self, source):
        return re.findall(r"(?<![\w/-])-m[\w=.+-]+", self.compile_line(source))

    def cuda_targets(self, source="kernel.cu"):
        codes = re.findall(r",code=\[?([\w,]+)", self.compile_line(source))
        return {name for listed in codes for name in listed.split(",")}
