"""fastllm, which chooses its workarounds for the MI50 by its own list of gfx targets."""

from .entry import HipEntry

HIP_ENTRY = HipEntry("fastllm", switch="USE_ROCM", option="ROCM_ARCH")
