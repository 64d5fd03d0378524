"""The released Python names and message codes."""

import importlib.metadata
import importlib.resources
import re

import pytest
from support import tools

import archresolve

CODES = """
bad-usage bad-value unknown-setting bad-pyproject bad-machine-file machine-file-too-large
machine-cut-short machine-without-cpu machine-without-gpu unidentified-gpu mixed-cpu-families
unknown-gpu ambiguous-gpu bad-binary missing-package path-with-space setting-vanished outranked
target-missed no-python cmake-too-old requirement-unmet requirement-unchecked no-gpu cuda-portable
gpu-route-failed visible-devices visible-devices-none visible-devices-unclear driver-stub
driver-mismatch driver-too-old driver-too-old-for-ptx gpu-lacks-feature gpu-below-minimum
gpu-not-supported nearest-supported gpu-not-covered ptx-only list-breaks-limit target-clash
no-toolkit missing-compiler broken-compiler toolkit-too-new toolkit-too-old toolkit-lacks-feature
target-rejected no-target gpu-newer-than-toolkit toolkit-switched toolkit-off-path host-switched
better-toolkit toolkit-already-enabled host-refused cpu-portable cpu-held-down cpu-not-covered
cpu-below-minimum cpu-breaks-limit cpu-features-dropped compiler-below-minimum
cpu-flag-beyond-level flags-rejected cpu-family-mismatch cpu-flags-unconfirmed no-cpu-flags
cpu-route-slow guard-unavailable cuda-home-differs driver-is-not-toolkit cmake-lacks-native
no-cmake mixed-wheels missing-cccl missing-cudart container-without-gpu no-driver
kernel-does-not-build kernel-does-not-run no-temporary-folder cpu-feature-fails cpu-second-opinion
""".split()


def test_every_code_has_its_row():
    page = (tools.CHECKOUT / "docs/reference/messages.md").read_text("utf-8")
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", page, re.M))
    assert len(set(CODES)) == 84
    assert set(CODES) - set(re.findall(r"`([\w-]+)`", first_cells)) == set()


def test_every_code_is_spelled_in_the_source():
    paths = [*tools.CHECKOUT.glob("src/**/*.py"), *tools.CHECKOUT.glob("cmake/**/*.cmake")]
    source = "\n".join(path.read_text("utf-8") for path in paths)
    words = set(re.findall(r"[\w-]+", source))
    if '"missing-{' in source:  # completed with the component's name
        words |= {"missing-cccl", "missing-cudart"}
    assert set(CODES) - words == set()


def test_a_plan():
    plan = archresolve.resolve(cuda="80-real;90-real", gpu="V100", nvcc="12.9", cpu="x86-64-v3")
    assert isinstance(plan, archresolve.Plan)
    assert (plan.cuda.architectures, plan.cuda.sms) == (["80-real", "90-real"], [80, 90])
    assert plan.cuda.gencode_flags == [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (80, 90)]
    assert (plan.cpu.level, plan.cpu.flags) == ("x86-64-v3", ["-march=x86-64-v3"])
    assert "avx2" in plan.cpu.features
    [note] = plan.notes
    assert isinstance(note, archresolve.Note)
    assert (note.severity, note.code) == ("warning", "gpu-not-covered")
    assert all(part and part in str(note) for part in (note.severity, note.code, note.fix))
    assert note.message.splitlines()[0] in str(note)

    chosen = plan.cuda.select(features=["wgmma"])
    assert chosen and (chosen.architectures, chosen.sms) == (["90a-real"], [90])
    assert chosen.gencode_flags == ["-gencode=arch=compute_90a,code=sm_90a"]
    assert plan.cuda.select(supported=["90"]).sms == [90]
    assert not plan.cuda.select(features=["fp4"])


def test_a_failure():
    with pytest.raises(archresolve.ResolveError) as caught:
        archresolve.resolve(gpu="V100", nvcc="13.0")
    assert caught.value.code == caught.value.notes[0].code == "toolkit-too-new"
    with pytest.raises(TypeError):
        archresolve.resolve("80")


def test_the_package():
    assert {"Note", "Plan", "ResolveError", "__version__", "resolve"} <= set(archresolve.__all__)
    installed = importlib.metadata.distribution("archresolve")
    assert "check" in installed.metadata.get_all("Provides-Extra")
    assert installed.entry_points.select(group="cmake.module", name="archresolve")
    config = "share/cmake/ArchResolve/ArchResolveConfig.cmake"
    assert any(path.match(config) for path in installed.files)
    assert importlib.resources.files("archresolve").joinpath("py.typed").is_file()
    assert tools.run("archresolve", "--version").stdout.split()[-1] == archresolve.__version__
