"""What a project meant is kept, and what builds without archresolve builds with it."""

import pytest
from support import tools
from support.cards import H100, RTX4090
from support.kinds import Unedited, on_oldest_and_newest
from support.tools import embedded, whole

pytestmark = pytest.mark.slow

V2 = ("--cuda", "off", "--cpu", "x86-64-v2")
HOPPER = """#if __CUDA_ARCH__ == 900 && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#error needs 90a
#endif
__global__ void hopper() {}"""
HIDDEN = """if(NOT CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES "")
        list(APPEND CMAKE_CUDA_ARCHITECTURES 80-real 90a-real) # and never 120a
    endif()
    enable_language(CUDA)
    add_library(a hopper.cu)
    add_library(b hopper.cu)
    set(newest ${CMAKE_CUDA_ARCHITECTURES})
    list(FILTER newest INCLUDE REGEX ^90)
    set_property(TARGET b PROPERTY CUDA_ARCHITECTURES ${newest})"""


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", whole("90a")),
        ("--gpu A100 --gpu H100", whole(80, "90a")),
        ("--gpu H100 --gpu 5090", whole("90a", 120)),
        ("--cuda portable --cuda-min 89", {"sm_89", "sm_90a", "sm_100", *whole(120)}),
    ],
)
def test_a_default_that_our_list_hides_keeps_its_suffix(
    tmp_path, gpus, toolkit, settings, expected
):
    gpus(H100)
    toolkit("13.0")
    built = Unedited(tmp_path, None, "CXX", HIDDEN, {"hopper.cu": HOPPER})
    built.apply_and_build(*settings.split(), "--cpu", "off", "--strict")
    assert embedded(built.build_dir / "liba.a") == expected
    assert "sm_90a" in embedded(built.build_dir / "libb.a")


@pytest.mark.gpu
@pytest.mark.parametrize("settings", [[], ["--cuda", "portable"]])
def test_a_kernel_that_needs_a_hidden_90a_runs(tmp_path, real_sm, settings):
    if real_sm != "90":
        pytest.skip("this is not a Hopper card")
    main = r"""__global__ void kernel(int* ran) {
        #ifdef __CUDA_ARCH_FEAT_SM90_ALL
            asm volatile("wgmma.fence.sync.aligned;");
            *ran = 1;
        #else
            __trap();
        #endif
        }
        int main() {
            int* ran;
            cudaMallocManaged(&ran, sizeof(int));
            kernel<<<1, 128>>>(ran);
            return cudaDeviceSynchronize() != cudaSuccess || *ran != 1;
        }"""
    body = f"{HIDDEN}\nadd_executable(app main.cu)"
    built = Unedited(tmp_path, None, "CXX", body, {"hopper.cu": HOPPER, "main.cu": main})
    built.apply(*settings, "--strict")
    tools.run(built.built("app"))


def test_a_list_of_the_users_that_hides_a_suffix_stays_with_a_warning(tmp_path, toolkit):
    toolkit()
    built = Unedited(tmp_path, None, "CXX", HIDDEN, {"hopper.cu": HOPPER})
    assert "[suffix-lost]" in built.apply("--cuda", "90")
    assert "90a" not in " ".join(built.lines())
    assert "warning" not in built.apply_and_build("--cuda", "90a")


def test_one_librarys_ptx_stays(tmp_path, toolkit):
    toolkit()
    body = """add_library(a kernel.cu)
        add_library(fragile kernel.cu other.cu)
        set_property(TARGET fragile PROPERTY CUDA_ARCHITECTURES 75-virtual)"""
    built = Unedited(tmp_path, None, "CUDA", body)
    built.apply_and_build("--gpu", "H100", "--strict")
    assert embedded(built.build_dir / "liba.a") == whole(90)
    assert embedded(built.build_dir / "libfragile.a") == {"compute_75"}


def test_a_default_with_cmakes_own_help_text_is_the_projects(tmp_path, gpus, toolkit):
    gpus()
    toolkit()
    body = """set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "CUDA architectures")
        enable_language(CUDA)
        add_library(a kernel.cu)"""
    built = Unedited(tmp_path, None, "CXX", body)
    for _ in range(2):
        built.apply()
        assert built.cuda_targets() == whole(75)


@pytest.mark.parametrize(
    "own",
    [
        "set(CMAKE_CUDA_ARCHITECTURES 35 70)\nenable_language(CUDA)",
        "set(CMAKE_CUDA_FLAGS -arch=sm_70)\nenable_language(CUDA)",
        'enable_language(CUDA)\nset(CMAKE_CUDA_FLAGS "-O2 -gencode arch=compute_70,code=sm_70")',
        "enable_language(CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 89 101)",
    ],
)
def test_what_the_toolkit_rejects_leaves_the_build_and_its_checks(tmp_path, gpus, toolkit, own):
    gpus(RTX4090)
    toolkit("13.0")
    body = f"""{own}
        include(CheckSourceCompiles)
        check_source_compiles(CUDA "int main() {{}}" WORKS)
        message("works: ${{WORKS}}")
        add_library(a kernel.cu)"""
    built = Unedited(tmp_path, None, "CXX", body)
    assert "works: 1" in built.apply_and_build()
    assert embedded(built.build_dir / "liba.a") == whole(89)


def test_a_check_that_asks_for_a_newer_architecture_still_fails(tmp_path, toolkit):
    toolkit("12.4")
    body = """set(CMAKE_CUDA_ARCHITECTURES 120)
        include(CheckSourceCompiles)
        check_source_compiles(CUDA "int main() {}" HAS_120)
        message("has: [${HAS_120}]")"""
    assert "has: []" in Unedited(tmp_path, None, "CUDA", body).apply("--gpu", "T4")


@on_oldest_and_newest
def test_an_installed_library_has_the_projects_flags(tmp_path, cmake):
    body = """add_library(h INTERFACE)
        target_compile_options(h INTERFACE -O1 "$<$<BOOL:1>:-g;-march=native>"
            $<BUILD_INTERFACE:-mtune=native> $<INSTALL_INTERFACE:-march=native>)
        add_library(a v2.cpp)
        target_link_libraries(a h)
        install(TARGETS h EXPORT e)
        install(EXPORT e DESTINATION lib)"""
    built = Unedited(tmp_path, cmake, "CXX", body)
    built.apply_and_build(*V2)
    tools.run(built.cmake, "--install", built.build_dir, "--prefix", tmp_path)
    installed = (tmp_path / "lib/e.cmake").read_text()
    assert 'OPTIONS "-O1;\\$<\\$<BOOL:1>:-g;-march=native>;-march=native"' in installed


def test_nvcc_behind_the_cxx_compiler_is_left_alone(tmp_path, toolkit):
    wrapper = tools.script("wrapper", f'exec {toolkit()} --forward-unknown-to-host-compiler "$@"')
    built = Unedited(tmp_path, None, "CXX", "add_library(a any.cpp)")
    said = built.apply_and_build("--strict", after=[f"-DCMAKE_CXX_COMPILER={wrapper}"])
    assert "archresolve: cannot tell what a will run on" in said
    assert "[not-seen]" in built.apply(*V2, "--strict", fails=True)


@on_oldest_and_newest
def test_the_module_path_is_the_projects_and_the_module_can_still_be_included(tmp_path, cmake):
    body = """list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/modules)
        add_subdirectory(sub)
        configure_file(${CMAKE_MODULE_PATH}/uninstall.in uninstall.cmake)"""
    sub = "include(ArchResolve)\narchresolve_cpu()\nadd_library(a ../v2.cpp)"
    files = {"modules/uninstall.in": "", "sub/CMakeLists.txt": sub}
    built = Unedited(tmp_path, cmake, "CXX", body, files)
    built.apply_and_build(*V2)
    assert (built.build_dir / "uninstall.cmake").exists()


@on_oldest_and_newest
def test_the_module_can_be_included_before_project(tmp_path, cmake):
    built = Unedited(tmp_path, cmake, "CXX", "archresolve_cpu()\nadd_library(a v2.cpp)")
    top = built.source / "CMakeLists.txt"
    top.write_text(top.read_text().replace("project(", "include(ArchResolve)\nproject("))
    assert "building for any x86-64-v2 CPU" in built.apply_and_build(*V2)


def test_a_targets_options_can_be_written_out(tmp_path, toolkit):
    toolkit()
    body = """add_library(a v2.cpp kernel.cu)
        target_compile_options(a PRIVATE -O2)
        set_property(TARGET a PROPERTY CUDA_ARCHITECTURES 75-virtual)
        file(GENERATE OUTPUT options.txt CONTENT "$<TARGET_PROPERTY:a,COMPILE_OPTIONS>")"""
    built = Unedited(tmp_path, None, "CXX CUDA", body)
    built.apply_and_build("--gpu", "A100", "--cpu", "x86-64-v2", "--strict")
    assert (built.build_dir / "options.txt").read_text() == "-O2"
    assert embedded(built.build_dir / "liba.a") == {"compute_75", "sm_80"}


def test_eigen_beside_a_ready_made_library_keeps_its_layout(tmp_path):
    eigen = tools.eigen()
    pose = "#include <Eigen/Core>\nstruct Pose { char id; Eigen::Vector4d v; };\nint size();\n"
    files = {
        "solver.cpp": pose + "int size() { return sizeof(Pose); }",
        "main.cpp": pose + "int main() { return size() != sizeof(Pose); }",
    }
    body = f"""add_executable(app main.cpp)
        target_include_directories(app PRIVATE {eigen})
        target_link_libraries(app ${{CMAKE_SOURCE_DIR}}/solver.o)"""
    built = Unedited(tmp_path, None, "CXX", body, files)
    tools.run("c++", f"-I{eigen}", "-c", "solver.cpp", cwd=built.source)
    built.apply()
    tools.run(built.built("app"))
    assert "[eigen-layout]" in built.apply("--cpu", "x86-64-v3")
    assert built.cpu_flags("main.cpp") == ["-march=x86-64-v3"]


@pytest.mark.parametrize(("target", "flags"), [("aarch64", []), ("x86_64", ["-march=x86-64-v2"])])
def test_a_target_in_a_clang_config_file_counts(tmp_path, target, flags):
    (tmp_path / "own.cfg").write_text(f"--target={target}-linux-gnu")
    built = Unedited(tmp_path, None, "CXX", "add_library(a any.cpp)")
    options = [
        f"-DCMAKE_CXX_COMPILER={tools.program('clang++-19')}",
        f"-DCMAKE_CXX_FLAGS=--config={tmp_path}/own.cfg",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    ]
    said = built.apply_and_build(*V2, after=options)
    assert (built.cpu_flags("any.cpp"), "building for any" in said) == (flags, bool(flags))


@pytest.mark.parametrize("command", ["add_compile_options", "add_definitions"])
@pytest.mark.parametrize("is_cross", [True, False], ids=["cross", "on POWER"])
def test_native_is_respelled_for_power(tmp_path, command, is_cross):
    cc = tools.program("powerpc64le-linux-gnu-gcc")
    if not is_cross:  # a compiler on such a machine takes -mcpu=native
        cc = tools.script("cc", f'exec {cc} $(echo "$@" | sed s/-mcpu=native/-mcpu=power9/)')
    built = Unedited(tmp_path, None, "C", f"{command}(-march=native)\nadd_library(a a.c)")
    built.write({"a.c": "int a;"})
    options = [f"-DCMAKE_C_COMPILER={cc}", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    assert "[native-respelled]" in built.apply_and_build(after=options)
    assert built.cpu_flags("a.c") == ([] if is_cross else ["-mcpu=native"])


@on_oldest_and_newest
def test_a_target_that_a_deferred_call_defers_gets_the_flags(tmp_path, cmake):
    body = """function(second)
            add_library(a v2.cpp)
        endfunction()
        function(first)
            cmake_language(DEFER CALL cmake_language DEFER CALL second)
        endfunction()
        cmake_language(DEFER CALL first)"""
    assert "building for any x86-64-v2" in Unedited(tmp_path, cmake, "CXX", body).apply_and_build(
        *V2
    )


@pytest.mark.parametrize(("target", "source"), [("nope", "v2.cpp"), ("a", "v3.cpp")])
def test_a_march_that_cannot_be_foreseen_is_left_to_the_audit(tmp_path, target, source):
    body = f"""add_library(a {source})
        target_compile_options(a PRIVATE $<$<TARGET_EXISTS:{target}>:-march=haswell>)"""
    built = Unedited(tmp_path, None, "CXX", body)
    assert "warning" not in built.apply(*V2)
    assert ("will not run" in built.build().said) == (target == "a")
