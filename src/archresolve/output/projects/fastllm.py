"""fastllm, which chooses its workarounds for the MI50 by its own list of gfx targets."""

from .entry import Entry

ENTRY = Entry(
    "fastllm",
    hip=lambda hip: {"ROCM_ARCH": str(hip.targets)},
    hip_group="ROCM_ARCH",
    hip_switch="USE_ROCM",
)
