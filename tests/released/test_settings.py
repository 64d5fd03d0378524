"""Every released setting and value, in each of the five places where it can be given."""

import json
import re
from pathlib import Path

import pytest
from support import tools

import archresolve

PLACES = ["option", "environment", "pyproject", "keyword"]
PLACES.append(pytest.param("define", marks=pytest.mark.slow))
# Alone, these give "cuda 80;90" and "cpu x86-64-v2" with no error.
BASE = {"nvcc": "12.9", "gpu": ["A100", "H100"], "cpu": "portable"}
# The setting under test comes first. The outcome is an answer, or the code of an error.
EFFECTS = [
    ({"cuda": "80;90a"}, "cuda 80;90a"),
    ({"gpu": ["Tesla T4", "RTX 4090"]}, "cuda 75;89"),
    ({"machine": ["t4.txt", "l4.txt"], "gpu": []}, "cuda 75;89"),
    ({"cuda-min": "90"}, "cuda 90"),
    ({"cuda-supported": "80;86"}, "cuda 80;86-virtual"),
    ({"cuda-features": ["bf16", "wgmma"]}, "cuda 90a"),
    ({"cpu": "x86-64-v3"}, "cpu x86-64-v3"),
    ({"cpu-min": ["x86-64-v3", "armv8.2-a"]}, "cpu x86-64-v3"),
    ({"cpu-max": ["x86-64", "armv8-a"]}, "cpu x86-64"),
    ({"requires": ["header:absent.h", "header:vector"]}, "requirement-unmet"),
    ({"nvcc": "11.7"}, "cuda 80;86-virtual"),
    ({"cxx": "absent++"}, "missing-compiler"),
    ({"strict": True, "cuda": "90"}, "gpu-not-covered"),
]
ASKING = """project(demo NONE)
include(ArchResolve)
archresolve_cuda(OPTIONAL)
archresolve_cpu(NO_APPLY)
message("cuda ${ArchResolve_CUDA_ARCHITECTURES}\\ncpu ${ArchResolve_CPU_LEVEL}")"""


def as_options(settings):
    words = []
    for name, value in settings.items():
        if value is True:
            words.append(f"--{name}")
        elif isinstance(value, list):
            words += [f"--{name}={item}" for item in value]
        else:
            words += [f"--{name}", value]
    return words


def as_variables(settings):
    variables = {}
    for name, value in settings.items():
        text = ";".join(value) if isinstance(value, list) else str(value)
        variables["ARCHRESOLVE_" + name.upper().replace("-", "_")] = text
    return variables


@pytest.fixture
def give(monkeypatch):
    """Puts settings in a place, and returns the options or definitions that this takes."""

    def put(settings, place):
        if place == "option":
            return as_options(settings)
        if place == "define":
            return [f"-D{name}={text}" for name, text in as_variables(settings).items()]
        if place == "environment":
            for name, text in as_variables(settings).items():
                monkeypatch.setenv(name, text)
        if place == "pyproject":
            lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
            Path("pyproject.toml").write_text("\n".join(["[tool.archresolve]", *lines]))
        return []

    return put


def outcome_in_python(settings):
    try:
        plan = archresolve.resolve(**{k.replace("-", "_"): v for k, v in settings.items()})
    except archresolve.ResolveError as error:
        return [error.code]
    return ["cuda " + ";".join(plan.cuda.architectures), f"cpu {plan.cpu.level}"]


def outcome_of_command(options):
    answer = json.loads(
        tools.run("python", "-m", "archresolve", "--json", *options, check=False).stdout
    )
    if "cuda" not in answer:
        return [note["code"] for note in answer["notes"]]
    return ["cuda " + ";".join(answer["cuda"]["architectures"]), f"cpu {answer['cpu']['level']}"]


def outcome_in_cmake(built, defines):
    done = tools.run(
        *built.command(f"-DCMAKE_MODULE_PATH={tools.CHECKOUT}/cmake", *defines), check=False
    )
    if done.returncode:
        return re.findall(r"\[([a-z-]+)\]", done.stderr)
    return done.stderr.splitlines()


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("change", "expected"), EFFECTS, ids=[next(iter(c)) for c, _ in EFFECTS])
def test_a_setting_has_its_effect(give, project, change, expected, place):
    machines = {"t4.txt": "GPU 0: Tesla T4 (UUID: GPU-1)", "l4.txt": "GPU 0: L4 (UUID: GPU-2)"}
    tools.tree(".", machines)
    settings = {name: value for name, value in {**BASE, **change}.items() if value}
    words = give(settings, place)
    if place == "keyword":
        assert expected in outcome_in_python(settings)
    elif place == "define":
        assert expected in outcome_in_cmake(project(text=ASKING).write(machines), words)
    else:
        assert expected in outcome_of_command(words)


@pytest.mark.slow
@pytest.mark.parametrize("place", [*PLACES, "overruled"])
def test_the_guard_setting_reaches_an_unedited_program(give, project, place):
    built = project(text="project(demo C)\nadd_executable(demo answer.c main.c)")
    built.write({"main.c": "int answer(void) { return 42; }"})
    settings = {"guard": True, "cuda": "off", "cpu": "x86-64-v2"}
    if place == "keyword":
        tools.run(*built.command(*archresolve.resolve(**settings).cmake_args()))
    elif place == "define":
        built.apply("--cuda", "off", after=give(settings, place))
    elif place == "overruled":
        built.apply("--no-guard", *give(settings, "environment"))
    else:
        built.apply(*give(settings, place))
    is_guarded = b"archresolve-guard:1:" in built.built("demo").read_bytes()
    assert is_guarded == (place != "overruled")


def test_no_strict_overrules_strict(give):
    give({**BASE, "cuda": "90", "strict": True}, "environment")
    assert "cuda 90" in outcome_of_command(["--no-strict"])


@pytest.mark.parametrize(
    ("value", "expected"),
    {
        "auto": "89",
        "native": "89",
        "portable": "75-real;80-real;86-real;89-real;90-real;100-real;120",
        "all-major": "75-real;80-real;90-real;100-real;110-real;120",
        "80-real;90a-virtual": "80-real;90a-virtual",
        "8.0 8.6+PTX": "80-real;86",
        "sm_80,compute_86": "80-real;86-virtual",
        "-gencode arch=compute_80,code=sm_80": "80-real",
        "-arch=sm_80": "80",
        "Hopper": "90",
    }.items(),
)
def test_values_of_cuda(value, expected):
    assert f"cuda {expected}" in outcome_in_python(
        {**BASE, "nvcc": "13.0", "gpu": "L4", "cuda": value}
    )


def test_all_and_off():
    assert {75, 87, 121} <= set(archresolve.resolve(cuda="all", cpu="off", nvcc="13.0").cuda.sms)
    plan = archresolve.resolve(cuda="off", cpu="off", gpu="L4")
    assert (plan.cuda, plan.cpu.level, plan.cpu.flags) == (None, None, [])


def test_values_of_cpu():
    def cpu(value, **more):
        return archresolve.resolve(cuda="off", cpu=value, **more).cpu

    for level in ("x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"):
        assert cpu(level).flags == [f"-march={level}"]
    assert cpu("auto").flags == cpu("native").flags != []
    assert cpu("x86-64-v3+aes").flags == ["-march=x86-64-v3", "-maes"]
    assert cpu("avx2").flags == ["-march=x86-64-v2", "-mxsave", "-mavx", "-mavx2"]
    for level in ("armv8-a", *(f"armv8.{minor}-a" for minor in range(1, 7)), "armv9-a"):
        assert cpu(level, cxx=tools.program("aarch64-linux-gnu-g++")).level == level


def test_values_of_cuda_features():
    plan = archresolve.resolve(cuda="52;53;61;70;80;89;90;100", nvcc="12.9", cpu="off")
    oldest = {"fp16": 53, "dp4a": 61, "tensor-cores": 70, "bf16": 80, "tf32": 80, "cp-async": 80}
    oldest |= {"fp8": 89, "clusters": 90, "tma": 90, "wgmma": 90, "tcgen05": 100, "fp4": 100}
    assert {name: plan.cuda.select(features=[name]).sms[0] for name in oldest} == oldest


def test_values_of_requires_are_understood():
    names = """cudart cccl cublas cublaslt cudnn cufft curand cusolver cusparse nccl nvjitlink nvrtc
    cnrt cnnl cnnl_extra cncl mluops cuda>=99 nvidia-driver>=1 cntoolkit>=1 mlu-driver>=1""".split()
    assert outcome_in_python({**BASE, "requires": names}) == ["requirement-unmet"]
    assert outcome_in_python({**BASE, "requires": [*names, "unheard"]}) == ["bad-value"]
