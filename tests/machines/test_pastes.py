"""Scraps of other programs' output."""

from pathlib import Path

import pytest

import archresolve
from archresolve.cpu import pasted as cpu_pasted
from archresolve.cuda import pasted

OLLAMA = 'msg="inference compute" id=GPU-00000000-1 library={} compute={} driver=12.1 name="{}"'
# In Linux's order.
SKYLAKE = (
    "fpu vme cx8 cmov mmx fxsr sse sse2 ht syscall nx lm constant_tsc pni pclmulqdq ssse3 fma cx16 "
    "sse4_1 sse4_2 movbe popcnt aes xsave avx f16c rdrand lahf_lm abm fsgsbase bmi1 avx2 smep bmi2 "
    "erms invpcid avx512f avx512dq rdseed adx avx512cd avx512bw avx512vl xsaveopt xsavec arat"
)
COREINFO = "SSE2 SSE3 SSSE3 SSE4.1 SSE4.2 AVX AVX2 FMA XSAVE OSXSAVE CX16 BMI1 BMI2 F16C MOVBE"
COREINFO += " POPCNT LZCNT LAHF-SAHF"


def numbers(text):
    gpus = pasted.read(text.splitlines())
    return [card.capability and card.capability.number for card in gpus.cards] if gpus else []


def resolve(text, **keywords):
    Path("paste").write_text(text)
    return archresolve.resolve(machine="paste", **{"nvcc": "12.2", **keywords})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Device 0: "Orin"\n  CUDA Capability Major/Minor version number:    8.7', [87]),
        ("Device 0: Quadro P400, compute capability 6.1, VMM: yes\n" * 3, [61]),
        ("Device 0: X, compute capability 8.6\nDevice 1: X, compute capability 8.6", [86, 86]),
        (OLLAMA.format("cuda", "7.5", "NVIDIA GeForce RTX 2080 Ti"), [75]),
        ("NVIDIA GeForce RTX 5060 Ti with CUDA capability sm_120 is not compatible with", [120]),
        ("Found GPU0 NVIDIA GB10 which is of cuda capability 12.1.", [121]),
        ("UserWarning: Found GPU0 NVIDIA GB10 which is of compute capability (CC) 12.1.", [121]),
        ("GPU 0,1     GeForce GTX TITAN X (arch=5.2)\ndetectron2 arch flags   7.5", [52]),
        (" - Model: NVIDIA Orin Nano Developer Kit\n - CUDA Arch BIN: 8.7", [87]),
        (
            "gpu_resources.cc:61] device: 0, GPU Compute Capability: 7.0, Driver API",
            [70],
        ),
        ("device: 0, name: Tesla T4, pci bus id: 0000:00:04.0, compute capability: 7.5", [75]),
        ("_CudaDeviceProperties(name='NVIDIA A10', major=8, minor=6, total_memory=22GB)", [86]),
        ("Min capability: 80. ', 'Current capability: 75.", [75]),
        ("Device 0: A, compute capability 8.0; Device 1: B, compute capability 7.5", [80, 75]),
        ("Dec 01 build-01 ollama[12]: Device 0: compute capability 8.6, 84 SMs", [86]),
        ("CPU: AMD Ryzen 9, GPU: NVIDIA RTX 3090 (compute capability 8.6)", [86]),
        ("COMPUTE_CAPABILITIES_PER_GPU = ['8.6', '6.1']", [86, 61]),
        ("Highest Compute Capability: (8, 9).", [89]),
        (
            "It only supports CUDA Capability >= 7.0, but your device is of CUDA capability 6.1",
            [61],
        ),
        ("Minimum capability: 80. Current capability: 75.", [75]),
        ("/home/a/build/x.py:1: Found GPU0 Tesla K40m which is of cuda capability 3.5.", [35]),
        (
            "name, compute_cap\nTesla P40, 6.1\n$ nvidia-smi --format=csv,noheader\nNVIDIA L4, 8.9",
            [61, 89],
        ),
        ("index, name, compute_cap\n0, Tesla P40, 6.1\nNVIDIA Graphics Device, 8.9", [61, 89]),
    ],
)
def test_a_stated_capability_is_a_card(text, expected):
    assert numbers(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The current PyTorch install supports CUDA capabilities sm_50 sm_60 sm_61.",
        "The minimum cuda capability that we support is 3.5.",
        "This kernel requires compute capability 8.0",
        "Works on compute capability 7.5 or higher",
        "compute capability 7.5, 8.0 and 8.6",
        "compute capability 8.0+",
        "cmake -DCUDA_ARCH_BIN=8.7 ..",
        "nvcc -gencode arch=compute_80,code=sm_80 -arch=sm_75",
        "cc 12.2.0",
        "src/util.cc:52:7: warning: unused variable",
        "compute capability 8.0 is required for bf16",
        "CUDA devices of compute capability 3.5 are deprecated",
        "-- CUDA_ARCH_BIN: 7.5",
        "found 1 ROCm devices:\n  Device 0: Vega 20, compute capability 9.0",
        "Device 0: AMD Radeon RX 6800, compute capability 10.3, VMM: no",
        OLLAMA.format("rocm", "gfx1100", "1002:744c"),
    ],
)
def test_what_software_supports_is_no_card(text):
    assert numbers(text) == []


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("Nvidia driver version: 470.57.02\nCUDA runtime version: 12.1.105", "11.4"),
        ("Driver version          535.104.05", "12.2"),
        ("Driver Version     : 620.10\nCUDA Version    : 13.5", "13.5"),
        ("Driver Version: 418.87.00", "10.1"),
        ("CUDA Driver Version / Runtime Version          12.2 / 12.4", "12.2"),
        (OLLAMA.format("CUDA", "7.5", "T4"), "12.1"),
        ("Driver Version: 470.57.02\nbitsandbytes: CUDA SETUP\nCUDA Version: 12.1", "11.4"),
    ],
)
def test_the_driver(text, runs):
    assert str(pasted.read(f"GPU 0: Tesla T4\n{text}".splitlines()).driver.cuda) == runs


def test_markdowns_escapes():
    assert resolve("flags: " + SKYLAKE.replace("_", r"\_")).cpu.level == "x86-64-v4"


def test_a_list_that_is_cut_anywhere_is_never_a_silently_lower_level():
    for end in range(len("fpu vme cx8 cmov mmx fxsr sse sse2"), len(SKYLAKE) + 1):
        [cpu], is_cut = cpu_pasted.read([f"flags: {SKYLAKE[:end]}"])
        assert is_cut or cpu.level == "x86-64-v4", SKYLAKE[:end]
    assert not is_cut
    assert cpu_pasted.read(["Features: fp asimd aes crc32 atomics fphp asimdhp cpu"]).cut_short


@pytest.mark.parametrize(
    ("lacking", "absent", "level"),
    [("", "", "x86-64-v3"), ("OSXSAVE", "", "x86-64-v2"), ("", "LZCNT", "x86-64-v2")],
)
def test_coreinfo(lacking, absent, level):
    rows = (
        f"{w:16}{'-' if w == lacking else '*'}\tSupports it"
        for w in COREINFO.split()
        if w != absent
    )
    plan = resolve("\n".join(["Intel(R) Core(TM) i7", *rows]), cuda="off")
    assert (plan.cpu.level, bool(plan.notes)) == (level, bool(absent))


def test_a_generic_cpu_model_gets_the_advice_to_pass_the_hosts_through():
    text = "model name: QEMU Virtual CPU version 2.5+\nflags: fpu sse2 lm pni cx16 lahf_lm"
    [note] = resolve(text, cuda="off").notes
    assert note.code == "cpu-generic-model" and "-cpu host" in note.fix
    with pytest.raises(archresolve.ResolveError, match="-cpu host"):
        resolve(text, cuda="off", cpu_min="x86-64-v3")


def fixes(text, nvcc):
    try:
        notes = resolve(text, nvcc=nvcc, cpu="off").notes
    except archresolve.ResolveError as error:
        notes = error.notes
    return {note.code: note.fix for note in notes}


def test_before_cuda_11_an_older_minor_runs_nothing():
    fix = fixes("GPU 0: Tesla V100\nDriver Version: 418.87.00", "10.2")["driver-too-old"]
    assert "driver to 440" in fix and "CUDA 10.1" in fix
    assert fixes("GPU 0: Tesla V100\nDriver Version: 450.80.02", "11.8") == {}


def test_advice_suits_the_driver_and_every_card():
    fix = fixes("GPU 0: Tesla V100\nDriver Version: 470.57.02", "13.0")["toolkit-too-new"]
    assert fix.startswith("install CUDA 11.8 ")
    fix = fixes("GPU 0: Tesla P40\nGPU 1: RTX 5090", "12.4")["gpu-newer-than-toolkit"]
    assert "12.8 or a later 12.x" in fix
    fix = fixes("GPU 0: Tesla K80\nGPU 1: RTX 5090", "11.8")["gpu-newer-than-toolkit"]
    assert "cannot build for Tesla K80" in fix
