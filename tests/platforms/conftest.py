"""Installing archresolve for another platform. Only the probe is compiled for it."""

import functools
import sys
import zipfile

import pytest
from support import tools


@pytest.fixture(scope="session")
def wheel_for(tmp_path_factory):
    """wheel_for(tag, name of the probe, compiler and its arguments...) gives a wheel's path."""
    import pybind11  # here, since the quick tests run without it

    folder = tmp_path_factory.mktemp("wheels")

    @functools.cache
    def for_this_platform():
        build = [sys.executable, "-m", "build", "--no-isolation", "--wheel"]
        tools.run(*build, f"-Cbuild-dir={folder}/build", "--outdir", folder, tools.CHECKOUT)
        [wheel] = folder.glob("*.whl")
        return wheel

    def make(tag, probe, compiler, *arguments):
        compiler = tools.program(compiler)
        tools.package_index()  # for the dependencies, when the wheel is installed
        ours = for_this_platform()
        source = tools.CHECKOUT / "csrc/probe/module.cpp"
        options = ["-std=c++17", "-shared", f"-I{pybind11.get_include()}", "-o", folder / probe]
        tools.run(compiler, *options, source, *arguments)
        wheel = folder / "-".join([*ours.name.split("-")[:2], f"{tag}.whl"])
        with zipfile.ZipFile(ours) as old, zipfile.ZipFile(wheel, "w") as new:
            for entry in old.infolist():
                if not entry.filename.endswith(".so"):
                    new.writestr(entry, old.read(entry))
            new.write(folder / probe, f"archresolve/{probe}")
        return wheel

    return make


@pytest.fixture
def sources():
    """A project, in the working folder, that calls archresolve only under -DCALLS=ON."""

    def write(program, table):
        files = {
            "a.cpp": program,
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 3.19)
                project(p CXX)
                if(CALLS)
                    include(ArchResolve)
                    archresolve_cpu()
                endif()
                add_executable(a a.cpp)
                install(TARGETS a DESTINATION p)
            """,
            "pyproject.toml": f'[project]\nname = "p"\nversion = "1"\n[tool.archresolve]\n{table}',
        }
        tools.tree(".", files)

    return write
