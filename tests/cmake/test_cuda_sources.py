"""archresolve_cuda_sources(), with the toolkit on which bf16 does not compile for a V100."""

import pytest
from support import tools
from support.cards import A100, H100, T4, V100
from support.tools import embedded, whole

pytestmark = pytest.mark.slow


def test_ungated_the_kernel_fails_for_a_v100(project, gpus, toolkit):
    gpus(V100)
    toolkit("12.0")
    built = project("bf16_library")
    built.configure("-DUNGATED=ON")
    message = 'no suitable user-defined conversion from "__nv_bfloat16" to "__half"'
    assert message in built.build(check=False).said


@pytest.mark.parametrize(
    ("cards", "sms", "separable", "cmake"),
    [
        ([V100], [], "OFF", None),
        ([A100], [80], "ON", None),
        ([V100, A100], [80], "OFF", "3.22"),
        ([V100, A100], [80], "ON", None),
        ([V100, A100, H100], [80, 90], "ON", "3.18"),
    ],
)
def test_the_kernel_is_built_for_the_cards_that_can_have_it(
    project, gpus, toolkit, cards, sms, separable, cmake
):
    gpus(*cards)
    toolkit("12.0")
    built = project("bf16_library", cmake=cmake)
    built.configure(f"-DSEPARABLE={separable}")
    assert "warning" not in built.build().said
    assert tools.run(built.build_dir / "report").stdout.split() == [str(sm) for sm in sms] * 2
    objects = list(built.build_dir.rglob("bf16.cu.o"))
    assert [embedded(path) for path in objects] == [whole(*sms)] * bool(sms)
    tools.archresolve("check", built.build_dir / "libops.so", "--gpu", cards[0].partition("=")[0])
    if sms:
        line = built.compile_line("bf16.cu")
        assert ("-dc" in line.split() or "-rdc=true" in line) == (separable == "ON")


def test_without_cuda_the_sources_are_dropped(project):
    built = project(
        text="""project(p CXX)
        include(ArchResolve)
        add_executable(sum sum.cpp)
        archresolve_cuda_sources(sum SOURCES kernel.cu FEATURES bf16 DEFINE HAVE)
        message(STATUS "HAVE=${HAVE}")"""
    )
    assert "HAVE=FALSE" in built.configure()
    assert "HAVE" not in built.compile_line("sum.cpp")


def test_cmakes_default_list_is_refused_since_it_would_drop_every_kernel(project, toolkit):
    toolkit()
    built = project(
        text="""project(p CUDA)
        include(ArchResolve)
        add_library(ops STATIC)
        archresolve_cuda_sources(ops SOURCES kernel.cu FEATURES bf16)"""
    )
    assert "call archresolve_cuda() before creating the target" in built.configure(fails=True)


@pytest.mark.parametrize("cmake", ["3.18", None])
def test_a_globbed_source_of_an_object_library_reaches_its_users_once(
    project, gpus, toolkit, cmake
):
    gpus(T4, A100)
    toolkit()
    built = project(
        cmake=cmake,
        text="""project(p CXX CUDA)
        include(ArchResolve)
        archresolve_cuda()
        file(GLOB sources *.cu)
        add_library(objects OBJECT ${sources} initialiser.cpp)
        archresolve_cuda_sources(objects SOURCES kernel.cu FEATURES bf16)
        add_executable(listed sum.cpp $<TARGET_OBJECTS:objects>)
        add_executable(linked sum.cpp)
        target_link_libraries(linked objects)""",
    )
    built.configure()
    assert embedded(built.built("listed")) == embedded(built.built("linked")) == whole(80)


def test_a_librarys_interface_sources_are_linked_once(project, gpus, toolkit):
    gpus(T4, A100)
    toolkit()
    built = project(
        text="""project(p CXX CUDA)
        include(ArchResolve)
        archresolve_cuda()
        add_library(helper INTERFACE)
        target_sources(helper INTERFACE ${CMAKE_SOURCE_DIR}/helper.cpp)
        target_compile_definitions(helper INTERFACE HELPED)
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE helper)
        archresolve_cuda_sources(app SOURCES new.cu FEATURES bf16)"""
    )
    kernel = '__global__ void k() { static_assert(HELPED, ""); }'
    built.write({"helper.cpp": "int helper;", "main.cpp": "int main() {}", "new.cu": kernel})
    built.configure()
    assert embedded(built.built("app")) == whole(80)


def test_strict_also_stops_at_a_target_that_the_call_missed(project, toolkit):
    toolkit()
    text = "project(p CUDA)\ninclude(ArchResolve)\nadd_library(early kernel.cu)\narchresolve_cuda()"
    said = project(text=text).configure(
        "-DARCHRESOLVE_GPU=A100", "-DARCHRESOLVE_STRICT=1", fails=True
    )
    assert "[target-missed]" in said
