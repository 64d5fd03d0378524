"""Each known project's options, in the syntax that its own CMake files read."""

import pytest
from support import tools
from support.kinds import Unedited, on_oldest_and_newest

import archresolve
from archresolve.output.projects import PROJECTS

# For an RTX 3090, an H100 and an RTX 5090, for gfx906, and for x86-64-v3.
EXPECTED = {
    "bitsandbytes": {"COMPUTE_CAPABILITY": "86;90;120"},
    "ctranslate2": {"CUDA_ARCH_LIST": "8.6+PTX;9.0+PTX"},
    "CUTLASS": {"CUTLASS_NVCC_ARCHS": "86;90a;120a", "CUTLASS_NVCC_ARCHS_ENABLED": "86;90a;120a"},
    "fastllm": {"ROCM_ARCH": "gfx906"},
    "ggml": {"GGML_NATIVE": "OFF", "GGML_AVX2": "ON", "GGML_AVX512": "OFF"},
    "Gromacs": {"GMX_CUDA_TARGET_SM": "86;90;120", "GMX_SIMD": "AVX2_256"},
    "Kokkos": {"Kokkos_ARCH_AMPERE86": "ON"},
    "lammps": {},
    "OpenBLAS": {"TARGET": "HASWELL"},
    "xmrig-cuda": {"CUDA_ARCH": "86;90;120"},
    "OpenCV": {"CUDA_ARCH_BIN": "8.6;9.0;12.0", "CPU_BASELINE": "AVX2"},
    "paddle": {"CUDA_ARCH_NAME": "Manual", "CUDA_ARCH_BIN": "86;90;120", "WITH_AVX": "ON"},
    "tiny-cuda-nn": {"TCNN_CUDA_ARCHITECTURES": "86;90;120"},
    "xgboost": {"CMAKE_CUDA_ARCHITECTURES": "86;90;120"},
}
KOKKOS = "cmake/kokkos_arch.cmake"
GROMACS = """set(GMX_SIMD AUTO CACHE STRING "Its own")
set(GMX_CUDA_ARCHITECTURES auto CACHE STRING "Its own")
message("sees [${GMX_SIMD}] [${GMX_CUDA_ARCHITECTURES}]")"""


@pytest.mark.parametrize("entry", PROJECTS, ids=lambda entry: entry.name)
def test_the_options_of(entry):
    plan = archresolve.resolve(
        gpu=["3090", "H100", "5090"], nvcc="12.9", cpu="x86-64-v3", hip="gfx906"
    )
    options = {}
    for choice in entry.choices(plan):
        if choice.spellings:
            options.update(choice.spellings[0].options)
    expected = EXPECTED[entry.name]
    assert {name: options[name] for name in expected or options} == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("--cuda portable", "75-real;80-real;86-real;89-real;90-real;100;120a-real;121a-real"),
        ("--gpu 5090 --cuda-features fp4", "120a-real"),
        ("--gpu 4090", "89"),
    ],
)
def test_print_ggml_keeps_plain_ptx_and_has_no_family_target(settings, expected):
    said = tools.archresolve(*settings.split(), "--nvcc", "13.0", "--cpu", "off", "--print", "ggml")
    assert said.stdout == f"-DCMAKE_CUDA_ARCHITECTURES={expected}\n"


@pytest.mark.slow
@on_oldest_and_newest
def test_our_value_is_a_default_that_is_never_taken_for_the_users(tmp_path, cmake, gpus, toolkit):
    gpus()
    toolkit()
    files = {"sub/CMakeLists.txt": f"project(Gromacs NONE)\n{GROMACS}"}
    built = Unedited(tmp_path, cmake, "CXX", "add_subdirectory(sub)", files)
    assert "sees [AUTO] [auto]" in built.apply()
    said = built.apply("--cpu", "x86-64-v3", "--gpu", "A100", after=["-DGMX_GPU=CUDA"])
    assert "sees [AVX2_256] [80]" in said and "Gromacs gets GMX_SIMD=AVX2_256" in said
    assert "sees [SSE4.1] [90]" in built.apply("--cpu", "x86-64-v2", "--gpu", "H100")
    assert "sees [AUTO] [auto]" in built.apply(after=["-DGMX_GPU=OFF"])
    built.apply("--cpu", "x86-64-v3", after=["-DGMX_SIMD=AVX2_256"])
    assert "sees [AVX2_256]" in built.apply("--cpu", "x86-64-v2")


@pytest.mark.slow
def test_the_users_own_option_is_not_dropped_for_our_list(tmp_path, toolkit):
    toolkit()
    body = """if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
            set(CMAKE_CUDA_ARCHITECTURES ${GPU_COMPUTE_VER})
        endif()
        enable_language(CUDA)
        add_library(a kernel.cu)"""
    built = Unedited(tmp_path, None, "CXX", body, name="xgboost")
    built.apply("--gpu", "A100", after=["-DUSE_CUDA=ON", "-DGPU_COMPUTE_VER=90"])
    assert built.cuda_targets() == tools.whole(90) and "[gpu-not-covered]" in built.verdict()


@pytest.mark.slow
def test_a_project_that_takes_one_architecture_is_warned_of_several(tmp_path, toolkit):
    toolkit()
    built = Unedited(tmp_path, None, "CXX", "", {KOKKOS: "AMPERE80"}, name="Kokkos")
    assert "Kokkos gets" not in built.apply("--gpu", "A100")
    assert "[one-architecture]" in built.apply("--cuda", "80;90", after=["-DKokkos_ENABLE_CUDA=ON"])


@pytest.mark.slow
@on_oldest_and_newest
def test_torch_gets_its_variable(tmp_path, cmake, toolkit):
    toolkit()
    built = Unedited(tmp_path, cmake, "CXX", 'message("sees [${TORCH_CUDA_ARCH_LIST}]")')
    assert "sees [8.6+PTX]" in built.apply("--gpu", "RTX 3090")
    assert "sees [9.0]" in built.apply("--gpu", "RTX 3090", after=["-DTORCH_CUDA_ARCH_LIST=9.0"])


GROMACS_2024 = {"cmake/gmxManageNvccConfig.cmake": "set(_sm_list ${GMX_CUDA_TARGET_SM})"}
PADDLE = {"cmake/cuda.cmake": 'set(paddle_known_gpu_archs12 "70 75 80 90")'}
# A project, its files and the settings; then a variable, and the value that the project sees.
VERSIONS = [
    ("Kokkos", {KOKKOS: "ADA89\nHOPPER90"}, "--gpu 5090", "Kokkos_ARCH_HOPPER90", "ON"),
    ("Kokkos", {KOKKOS: "HOPPER90\nBLACKWELL120"}, "--gpu 5090", "Kokkos_ARCH_BLACKWELL120", "ON"),
    ("Gromacs", GROMACS_2024, "--gpu H100", "GMX_CUDA_TARGET_SM", "90"),
    ("Gromacs", {}, "--gpu H100", "GMX_CUDA_TARGET_SM", ""),
    ("paddle", PADDLE, "--cuda portable", "CUDA_ARCH_BIN", "75;80;86;89;90"),
    ("paddle", PADDLE, "--gpu 5090", "CUDA_ARCH_BIN", "120"),
    ("OpenCV", {}, "--gpu 5090", "CMAKE_CUDA_ARCHITECTURES", ""),
    ("lammps", {}, "--gpu H100", "GPU_ARCH", "sm_90"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "files", "settings", "variable", "value"), VERSIONS)
def test_a_project_gets_what_its_version_takes(
    tmp_path, toolkit, name, files, settings, variable, value
):
    toolkit("13.0")
    built = Unedited(tmp_path, None, "CXX", f'message("sees [${{{variable}}}]")', files, name=name)
    switches = ["-DKokkos_ENABLE_CUDA=ON", "-DGMX_GPU=CUDA", "-DWITH_CUDA=ON", "-DGPU_API=cuda"]
    assert f"sees [{value}]" in built.apply(*settings.split(), after=switches)


@pytest.mark.slow
@pytest.mark.parametrize(("digits", "seen"), [("[0-9]", "9.0+PTX"), ("[0-9]+", "12.0+PTX")])
def test_a_torch_that_takes_one_digit_gets_ptx_for_a_later_card(tmp_path, toolkit, digits, seen):
    toolkit("13.0")
    parser = "Caffe2/Modules_CUDA_fix/upstream/FindCUDA/select_compute_arch.cmake"
    files = {
        "Caffe2/public/cuda.cmake": 'message("sees [${TORCH_CUDA_ARCH_LIST}]")',
        parser: f'if(arch_name MATCHES "^({digits}[.][0-9]a?)$")',
    }
    built = Unedited(tmp_path, None, "CXX", "include(Caffe2/public/cuda.cmake)", files)
    assert f"sees [{seen}]" in built.apply("--gpu", "5090")


@pytest.mark.slow
def test_portable_keeps_to_what_paddle_knows_on_the_lines_too(tmp_path, toolkit):
    toolkit("13.0")
    body = """enable_language(CUDA)
        set(CMAKE_CUDA_ARCHITECTURES OFF)
        foreach(sm IN LISTS CUDA_ARCH_BIN)
            string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_${sm},code=sm_${sm}")
        endforeach()
        add_library(a kernel.cu)"""
    built = Unedited(tmp_path, None, "CXX", body, PADDLE, name="paddle")
    built.apply("--cuda", "portable", "--strict")
    assert built.cuda_targets() == {"sm_75", "sm_80", "sm_86", "sm_89", *tools.whole(90)}
    assert "error" not in built.verdict()
