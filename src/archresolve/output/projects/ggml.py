"""The plan as the options of ggml (llama.cpp, whisper.cpp, llama-cpp-python)."""

from ...cpu.arm import AARCH64
from ...cpu.x86 import X86_64
from ...resolver.plan import Plan

# Each is stated either way, because several default to ON once GGML_NATIVE is off.
_OPTIONS = {
    "SSE42": "sse4.2",
    "AVX": "avx",
    "AVX2": "avx2",
    "BMI2": "bmi2",
    "FMA": "fma",
    "F16C": "f16c",
    "AVX_VNNI": "avxvnni",
    "AVX512": "avx512f avx512cd avx512vl avx512dq avx512bw",
    "AVX512_VBMI": "avx512vbmi",
    "AVX512_VNNI": "avx512vnni",
    "AVX512_BF16": "avx512bf16",
    "AMX_TILE": "amx-tile",
    "AMX_INT8": "amx-int8",
    "AMX_BF16": "amx-bf16",
}


def render(plan: Plan) -> str:
    cpu = plan.cpu
    options = {"GGML_NATIVE": "OFF"} if cpu.family else {}
    if cpu.family is X86_64:
        for option, needed in _OPTIONS.items():
            options[f"GGML_{option}"] = (
                "ON" if cpu.feature_set.issuperset(needed.split()) else "OFF"
            )
    elif cpu.family is AARCH64:
        options["GGML_CPU_ARM_ARCH"] = cpu.spec
    if plan.cuda:
        options["CMAKE_CUDA_ARCHITECTURES"] = str(plan.cuda.targets)
    return " ".join(f"-D{name}={value}" for name, value in options.items())
