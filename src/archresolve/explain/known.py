"""Every error that `explain` knows. The manual's table of errors is generated from this one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..hip.targets import GFX
from . import cpu, gpu_features, hip, targets, toolchain
from .case import Advice, Case
from .log import Hit


class Known(NamedTuple):
    code: str
    shown: str  # the message, as the manual quotes it
    cause: str
    fix: str
    patterns: tuple[str, ...]  # see Log.search()
    # The cause and the fix for the case at hand. It gives None if the words have another cause.
    explain: Callable[[Sequence[Hit], Case], Advice | None] | None = None


_SM = r"(?:compute|sm)_([0-9]{2,3}[af]?)\b"

KNOWN = (
    Known(
        "native-unknown",
        "`Unsupported gpu architecture 'compute_native'`, or `'compute_'`",
        "CMake before 3.24 does not know `native`",
        "add `$(archresolve --cmake-args)` to your `cmake` command",
        (r"Unsupported gpu architecture .(?:compute|sm)_(native|)(?![\w-])",),
        targets.native_unknown,
    ),
    Known(
        "native-without-gpu",
        "`no GPU was detected`, `Cannot find valid GPU for '-arch=native'`",
        "no GPU is visible; from CMake 3.28 the build goes on, for the wrong one",
        "the same, with `--gpu NAME`",
        (r"native.?, but no (?:NVIDIA )?GPU was detected", r"Cannot find valid GPU for"),
        targets.no_gpu_visible,
    ),
    Known(
        "target-unsupported",
        "`Unsupported gpu architecture 'compute_70'`, or another number",
        "the toolkit is too new or too old for it",
        "`archresolve gpu NAME` gives the toolkits for a card",
        (
            rf"Unsupported gpu architecture .{_SM}",
            rf"Value .{_SM}. is not defined for option",
            rf"unsupported CUDA gpu architecture: {_SM}",
        ),
        targets.target_unsupported,
    ),
    Known(
        "hip-native-without-gpu",
        "`cannot determine amdgcn architecture`",
        "the build asks for `native`, and no AMD GPU is visible",
        "build under `archresolve run --gpu NAME`",
        (r"cannot determine (?:amdgcn|hip) architecture",),
        hip.native_fails,
    ),
    Known(
        "hip-target-unsupported",
        "`invalid target ID 'gfx950'`, `cannot find ROCm device library for gfx1250`",
        "this ROCm is too old for that architecture",
        "a newer ROCm, or the generic architecture that `archresolve gpu NAME` gives",
        (
            rf"invalid target ID .({GFX})'",
            rf"unsupported HIP gpu architecture: ({GFX})\b",
            rf"cannot find ROCm device library for ({GFX})\b",
        ),
        hip.target_unsupported,
    ),
    Known(
        "no-kernel-image",
        "`no kernel image is available`, `invalid device function`, `hipErrorNoBinaryForGpu`",
        "it was built for other GPUs",
        "`archresolve check FILE`, then rebuild with `--gpu NAME`",
        (
            r"no kernel image is available",
            r"cudaErrorNoKernelImageForDevice",
            r"has no device code compatible with",
            r"invalid device function",
            r"hipError(?:NoBinaryForGpu|InvalidDeviceFunction)",
        ),
        targets.no_kernel_image,
    ),
    Known(
        "torch-lacks-card",
        "`is not compatible with the current PyTorch installation`",
        "that build of torch has no code for the card",
        "install a torch that was built with another CUDA",
        (
            r"with CUDA capability sm_([0-9]{2,3}) is not compatible",
            r"capability ([0-9]{1,2}\.[0-9])\. PyTorch no longer supports",
        ),
        targets.torch_lacks_card,
    ),
    Known(
        "torch-unknown-target",
        "`Unknown CUDA arch`",
        "the installed torch is older than the card, or `TORCH_CUDA_ARCH_LIST` is misspelt",
        "build under `archresolve run`, which fits the list to that torch",
        (r"Unknown CUDA arch \(([^)\n{]{0,60})\)", r"Unknown CUDA Architecture Name (\S{1,60})"),
        targets.torch_unknown_target,
    ),
    Known(
        "ptx-too-new",
        "`the provided PTX was compiled with an unsupported toolchain`",
        "only PTX serves the card, and the driver is older than the toolkit",
        "rebuild with `--gpu NAME`, or update the driver",
        (r"provided PTX was compiled with an unsupported", r"cudaErrorUnsupportedPtxVersion"),
        toolchain.ptx_too_new,
    ),
    Known(
        "driver-insufficient",
        "`CUDA driver version is insufficient`",
        "the driver is too old for the toolkit, or there is none",
        "update the driver, or use an older toolkit",
        (
            r"CUDA driver version is insufficient",
            r"cudaErrorInsufficientDriver",
            r"NVIDIA driver on your system is too old",
        ),
        toolchain.driver_insufficient,
    ),
    Known(
        "driver-needs-reboot",
        "`Driver/library version mismatch`",
        "the driver was updated while running",
        "reboot",
        (r"Driver/library version mismatch",),
    ),
    Known(
        "kernel-needs-bf16",
        '`no suitable user-defined conversion from "__nv_bfloat16" to "__half"`',
        "a bf16 kernel is built for a card before sm_80",
        "build it only for newer cards, as `archresolve_cuda_sources()` does",
        (r"user-defined conversion from .(?:const )?_*nv_bfloat162?. to .(?:const )?_*half",),
        gpu_features.bf16_conversion,
    ),
    Known(
        "kernel-needs-feature",
        "`requires .target sm_80 or higher`, `not supported on .target`",
        "a kernel uses an instruction that one of its architectures lacks",
        "the same; some also need a suffix, as in `90a`",
        (
            r"requires \.target sm_(?P<least>[1-9][0-9]{1,2})(?P<target>)",
            r"not supported on \.target .sm_(?P<target>[1-9][0-9]{1,2}[af]?)(?P<least>)",
        ),
        gpu_features.ptxas_feature,
    ),
    Known(
        "host-too-new",
        "`unsupported GNU version`, `unsupported clang version`",
        "the host compiler is too new for nvcc",
        "set `CUDAHOSTCXX` to an older one; `archresolve doctor` names one",
        (r"unsupported (GNU|clang) version",),
        toolchain.host_refused,
    ),
    Known(
        "host-missing",
        "`Cannot find compiler 'cl.exe' in PATH`",
        "on Windows nvcc needs MSVC, which is on the path only in Visual Studio's own prompts",
        "install Visual Studio's C++ tools, and build in its x64 Native Tools Command Prompt",
        (r"Cannot find compiler .cl\.exe. in PATH",),
    ),
    Known(
        "toolkit-mixed",
        "`Unsupported .version 9.5`",
        "the toolkit's parts are of different releases, as pip's wheels can be",
        "`archresolve doctor` gives the pins",
        (r"Unsupported \.version (\d{1,2})\.(\d); current version is .(\d{1,2})\.(\d)",),
        toolchain.mixed_toolkit,
    ),
    Known(
        "glibc-clash",
        '`exception specification is incompatible with that of previous function "cospi"`',
        "glibc 2.41 and later declare functions that older toolkits declare too",
        "CUDA 13.2 or newer, or a container with an older glibc",
        (r"incompatible with that of previous function .((?:cospi|sinpi|rsqrt)f?)\b",),
        toolchain.glibc_clash,
    ),
    Known(
        "missing-header",
        "`fatal error: Eigen/Core: No such file or directory`",
        "a package is missing, or its folder is not searched",
        "install it, and add its include folder to `CPATH`",
        (
            r"fatal error: ([\w./+-]+): (?:No such file|没有那个文件)",
            r"致命错误：\s*([\w./+-]+)：没有那个文件",
            r"fatal error: '([\w./+-]+)' file not found",
            r"Cannot open include file: '([\w./+-]+)'",
            r'cannot open source file "([\w./+-]+)"',
        ),
        toolchain.missing_header,
    ),
    Known(
        "cpu-feature-off",
        "`target specific option mismatch`, `requires target feature`",
        "the code uses a CPU feature that its flags do not turn on",
        "build with a `--cpu` that has it, or turn that code off",
        (r"target specific option mismatch()", r"requires target feature '([\w.,-]+)'"),
        cpu.option_mismatch,
    ),
    Known(
        "illegal-instruction",
        "`Illegal instruction`",
        "it was built for a newer CPU",
        "`archresolve check FILE`, then rebuild with `--machine FILE`",
        (
            r"Illegal instruction",
            r"illegal hardware instruction",
            r"signal: illegal instruction",
            r"SIGILL: illegal instruction",
            r"signal:? (?:4[,:]?\s?)?\(?SIGILL",
            r"Signals\.SIGILL",
            r"非法指令",
        ),
        cpu.illegal_instruction,
    ),
)
