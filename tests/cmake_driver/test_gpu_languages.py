"""What holds alike for CUDA and for HIP in a CMake project, judged by the compile lines."""

import re
from typing import NamedTuple

import pytest
from support import tools
from support.project import Project

pytestmark = pytest.mark.slow


class Language(NamedTuple):
    name: str
    source: str
    card: str
    its: str  # architecture
    other: str  # one that does not run on the card
    third: str
    flag: str
    unknown_word: str


CUDA = Language("CUDA", "k.cu", "H100", "90", "75-real", "80-real", "-arch=sm_{}", "RAPIDS")
HIP = Language(
    "HIP", "k.hip", "MI100", "gfx908", "gfx90a", "gfx1030", "--offload-arch={}", "gfx110X-all"
)


@pytest.fixture(params=[CUDA, HIP], ids=lambda language: language.name)
def language(request, monkeypatch):
    if request.param is CUDA:
        request.getfixturevalue("toolkit")()
    else:
        monkeypatch.setenv("HIPCXX", str(request.getfixturevalue("rocm")))
    return request.param


@pytest.fixture
def make(tmp_path, language):
    """In the text, @ stands for the language."""

    def made(text):
        text = f"cmake_minimum_required(VERSION 3.21)\n{text}".replace("@", language.name)
        built = Project(tmp_path, None, text=text)
        return built.write({language.source: "", f"other_{language.source}": ""})

    return made


def built_for(built, source):
    line = built.compile_line(source)
    return set(re.findall(r"(?:\bsm_|--offload-arch=)([\w:+-]+)", line))


def chip(architecture):
    return architecture.removesuffix("-real")


def test_a_target_that_is_not_built_does_not_decide_the_projects_list(make, language):
    built = make(
        f"""project(p @)
        set(CMAKE_@_ARCHITECTURES {language.other})
        add_library(a {language.source})
        add_library(unbuilt EXCLUDE_FROM_ALL other_{language.source})
        set_property(TARGET unbuilt PROPERTY @_ARCHITECTURES {language.third})"""
    )
    built.apply(f"--{language.name.lower()}", language.its, "--cpu", "off", "--strict")
    assert built_for(built, language.source) == {language.its}


def test_whose_a_cached_list_is(make, language):
    """The project's until the user edits it, and then only a setting outranks it."""
    variable = f"CMAKE_{language.name}_ARCHITECTURES"
    built = make(
        f"""set({variable} {language.other} CACHE STRING "Its own")
        project(p @)
        add_library(a {language.source})"""
    )
    built.write({"pyproject.toml": f"[tool.archresolve]\ngpu = '{language.card}'\ncpu = 'off'"})
    built.configure(
        f"-DCMAKE_PROJECT_INCLUDE_BEFORE={tools.CHECKOUT}/cmake/apply/before-project.cmake"
    )
    assert built_for(built, language.source) == {language.its}

    cache = built.build_dir / "CMakeCache.txt"
    entry = f"{variable}:STRING="
    cache.write_text(cache.read_text().replace(entry + language.other, entry + language.third))
    built.configure()
    assert built_for(built, language.source) == {chip(language.third)}

    assert "[outranked]" in built.configure(f"-DARCHRESOLVE_GPU={language.card}")
    assert built_for(built, language.source) == {language.its}


def test_the_users_off_stands_beside_a_card_and_a_word_of_the_projects_gives_way(make, language):
    built = make(f"project(p @)\nadd_library(a {language.source})")
    variable, card = (
        f"CMAKE_{language.name}_ARCHITECTURES",
        ("--gpu", language.card, "--cpu", "off"),
    )
    said = built.apply(*card, before=[f"-D{variable}=OFF"])
    assert built_for(built, language.source) == set()
    [fix] = re.findall(r"\[outranked\]\s+fix: .* pass (\S+)", said)
    built.apply(*card, before=[fix])
    assert built_for(built, language.source) == {language.its}
    built.apply(*card, before=[f"-D{variable}={language.unknown_word}"])
    assert built_for(built, language.source) == {language.its}


def test_lists_on_a_source_and_in_flags_that_cannot_be_changed(make, language):
    built = make(
        f"""project(p @)
        set(CMAKE_@_ARCHITECTURES OFF)
        add_subdirectory(sub)
        add_library(a {language.source})
        set_source_files_properties({language.source} PROPERTIES
            COMPILE_OPTIONS {language.flag.replace("sm_", "").format("native")})
        set_property(TARGET a PROPERTY @_ARCHITECTURES native)"""
    )
    fixed = "-gencode=arch=compute_75,code=sm_75" if language is CUDA else "--offload-arch=gfx90a"
    text = f"add_definitions({fixed})\nadd_library(b ../other_{language.source})"
    built.write({"sub/CMakeLists.txt": text})
    built.apply("--gpu", language.card, "--cpu", "off")
    assert built_for(built, language.source) == {language.its}
    assert "native" not in built.compile_line(language.source)
    # It is not project-wide, and only CUDA's code can be taken to compile for a newer chip.
    added = {language.its} if language is CUDA else set()
    assert built_for(built, f"other_{language.source}") == {chip(language.other), *added}


def test_a_call_is_for_its_own_directory_and_the_users_off_leaves_it_found(make, language):
    built = make(f"project(p @)\nadd_subdirectory(sub)\nadd_library(a {language.source})")
    text = f"""include(ArchResolve)
        archresolve_{language.name.lower()}()
        message(STATUS "found: ${{ArchResolve_{language.name}_FOUND}}")
        add_library(b ../other_{language.source})"""
    built.write({"sub/CMakeLists.txt": text})
    assert "[target-missed]" in built.configure(f"-DARCHRESOLVE_GPU={language.card}")
    assert built_for(built, f"other_{language.source}") == {language.its}
    assert "found: TRUE" in built.configure(f"-DCMAKE_{language.name}_ARCHITECTURES=OFF")
    assert built_for(built, f"other_{language.source}") == set()
