"""Snapshots, and what people paste."""

import json
import textwrap
from pathlib import Path

import pytest
from support import tools
from support.cards import A100, RTX4090

import archresolve
from archresolve.cli.main import main

V3 = (
    "fpu vme cx8 cmov mmx fxsr sse sse2 ht syscall nx lm pni pclmulqdq ssse3 fma cx16 sse4_1 "
    "sse4_2 movbe popcnt aes xsave avx f16c rdrand lahf_lm abm bmi1 avx2 bmi2"
)
XEON = f"{V3} avx512f avx512dq avx512cd avx512bw avx512vl avx512_vnni"
LSCPU = f"Architecture:  x86_64\nModel name:    Intel(R) Xeon(R) Gold 6230\nFlags:         {XEON}\n"
I7 = f"model name\t: 13th Gen Intel(R) Core(TM) i7-13700\nfpu\t\t: yes\nflags\t\t: {V3} avx_vnni\n"
LISTED = "GPU 0: Tesla P40 (UUID: GPU-1)\nGPU 1: NVIDIA GeForce RTX 4090 (UUID: GPU-2)\n"
TABLE = """\
| NVIDIA-SMI 535.104.05   Driver Version: 535.104.05   CUDA Version: 12.2     |
|   0  Tesla P40           Off  | 00000000:01:00.0 Off |                    0 |
|   1  {}  Off  | 00000000:02:00.0 Off |                  Off |
"""
# Released, so it has to open in every later release. Never edit it.
FORMAT_1 = (
    '{"format":1,"name":"node1","cpu":{"family":"x86-64","name":"Some CPU","features":["cx16",'
    '"future_simd","popcnt","sahf","sse2","sse3","sse4.1","sse4.2","ssse3"]},"nvidia":{"cards":'
    '[{"name":"Tesla T4","capability":"7.5"}],"driver":"535.104.05","driver_cuda":"12.2"},'
    '"mlu":{"cards":["MLU370-X4"],"driver":"5.10.22"}}'
)


def resolve(*contents, **keywords):
    for number, content in enumerate(contents):
        Path(f"m{number}").write_bytes(content if isinstance(content, bytes) else content.encode())
    files = [f"m{number}" for number in range(len(contents))]
    return archresolve.resolve(machine=files, nvcc="12.2", **keywords)


def codes(plan):
    return [note.code for note in plan.notes]


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("Architecture:", "架构：").encode("utf-16-le"),
        lambda text: text.replace("Flags: ", "标记：").replace("Model name:", "型号名称："),
        lambda text: text.replace("Flags: ", "标记：").encode("gbk"),
        lambda text: (
            f"Here is mine:\n```console\nme@box:~$ lscpu; nvidia-smi -L\n{text}```\nthanks"
        ),
        lambda text: textwrap.indent(text, "> "),
        lambda text: text.replace(XEON, "\n      ".join(textwrap.wrap(XEON, 40))),
        lambda text: text[text.index("Flags") :].replace("avx", "\x1b[01;31m\x1b[Kavx\x1b[m\x1b[K"),
    ],
)
def test_however_it_was_saved_the_answer_is_the_same(change):
    plan = resolve(change(LSCPU + LISTED))
    assert plan.cpu.flags == ["-march=x86-64-v4", "-maes", "-mpclmul", "-mrdrnd", "-mavx512vnni"]
    assert (plan.cuda.sms, plan.notes) == ([61, 89], ())


@pytest.mark.parametrize(
    "text",
    [
        TABLE.format("NVIDIA L4"),
        TABLE.format("NVIDIA GeForce ...") + LISTED,
        "name, compute_cap\nTesla P40, 6.1\nNVIDIA Graphics Device, 8.9\n",
        'Name;Compute Cap\n"Tesla P40";6.1\nNVIDIA Graphics Device;8.9\n',
        "Tesla P40\nNVIDIA L40S\n",
        "TITAN Xp, 6.1\nNVIDIA GeForce RTX 3060, 8.9\n",
        "01:00.0 3D controller: NVIDIA Corporation GP102GL [Tesla P40] (rev a1)\n"
        "01:00.1 Audio device: NVIDIA Corporation GA102 High Definition Audio Controller\n"
        "02:00.0 VGA compatible controller: NVIDIA Corporation Device 2684 (rev a1)\n",
    ],
)
def test_each_listing_of_gpus(text):
    plan = resolve(LSCPU + text)
    assert (plan.cuda.sms, plan.notes) == ([61, 89], ())


def test_what_is_missing_or_cut_short_is_said_and_never_filled_in(gpus):
    gpus(RTX4090)
    plan = resolve(TABLE.format("NVIDIA GeForce ..."))
    assert (plan.cuda.sms, plan.cpu.level) == ([61], "x86-64-v2")
    assert {"machine-without-cpu", "unidentified-gpu"} <= set(codes(plan))
    plan = resolve(LSCPU.partition("512f")[0] + "...")
    assert (plan.cpu.level, len(plan.cuda.sms) > 3) == ("x86-64-v3", True)
    assert {"machine-cut-short", "no-gpu"} <= set(codes(plan))


def test_no_card_or_driver_of_several_is_lost():
    assert "unidentified-gpu" in codes(resolve(LSCPU + "Tesla T4\nNVIDIA Graphics Device\n"))
    assert codes(resolve(LSCPU + LISTED, LSCPU)) == ["machine-without-gpu"]
    newer = TABLE.format("NVIDIA L4")
    older = newer.replace("535.104.05", "470.57.02").replace("12.2", "11.4")
    assert codes(resolve(LSCPU + newer + older)) == ["driver-too-old"]
    assert codes(resolve(LSCPU + older, gpu="A100")) == ["driver-too-old"]


def test_two_machines_get_what_they_share_and_the_report_says_why():
    plan = resolve(LSCPU, I7, cuda="off")
    assert plan.cpu.level == "x86-64-v3"
    assert not [name for name in plan.cpu.features if "512" in name or "vnni" in name]
    said = tools.archresolve("--machine", "m0", "--machine", "m1", "--cuda", "off").stderr
    assert "i7-13700) holds the level down to x86-64-v3" in said
    assert "Gold 6230) lacks avxvnni" in said


def test_a_snapshot_stands_in_for_the_machine_and_holds_no_user_name(gpus, monkeypatch, capsys):
    gpus(RTX4090)
    line, here = tools.archresolve("snapshot").stdout, archresolve.resolve(nvcc="12.2")
    gpus(A100)
    there = resolve(line)
    assert line.count("\n") == 1
    assert (there.cuda.sms, there.cpu.features) == ([89], here.cpu.features)
    monkeypatch.setenv("USER", "alice")
    monkeypatch.setattr("socket.gethostname", lambda: "alices-laptop")
    assert main(["snapshot"]) == 0
    assert json.loads(capsys.readouterr().out)["name"] == "USERs-laptop"


def test_format_1_opens_whole():
    assert tools.archresolve("snapshot", "--machine", "-", input=FORMAT_1).stdout == FORMAT_1 + "\n"
    plan = resolve(json.dumps(json.loads(FORMAT_1), indent=2), requires="mlu-driver>=5.10")
    assert (plan.cuda.sms, plan.cpu.flags) == ([75], ["-march=x86-64-v2"])


@pytest.mark.slow
def test_machines_from_a_pipe_reach_cmake(project):
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    words = tools.archresolve("--machine", "-", "--cuda", "off", "--cmake-args", input=I7).stdout
    tools.run(*built.command(*words.split()))
    assert built.cpu_flags("sum.cpp")[-1] == "-mavxvnni"


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (["hello"], "has no snapshot, no list of CPU flags and no GPU"),
        ([FORMAT_1 + "\n" + FORMAT_1[:90]], "line 2: broken JSON"),
        ([FORMAT_1.replace('"format":1', '"format":2')], "upgrade archresolve"),
        ([LSCPU, "Features : fp asimd"], "two CPU families"),
        (['{"format":1}\n' * 100_001], "more than 100,000"),
        ([b" " * (64 * 2**20 + 1)], "larger than 64 MB"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(contents, words):
    with pytest.raises(archresolve.ResolveError, match=words):
        resolve(*contents)


def test_real_output_of_an_h100_machine():
    commands = json.loads(tools.recorded("h100.json").read_text())["commands"]
    names = [
        name for name in commands if name.startswith("nvidia-smi") and commands[name]["rc"] == 0
    ]
    assert names
    for name in names:
        plan = resolve(commands["lscpu"]["out"] + commands[name]["out"])
        assert (plan.cuda.sms, "amx-int8" in plan.cpu.features) == ([90], True), name


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        f"架构： x86_64\n型号名称： Hygon C86 7285\n标记： {V3}\n",
        f"架构：x86_64\n名称：Intel(R) Xeon(R) Gold 6230\n标记：{XEON}\n",
        "架构：        loongarch64\n",
    ],
    ids=["hygon", "intel", "loongson"],
)
def test_a_chinese_paste_names_the_same_cpu_in_each_encoding(text, encoding):
    def cpus(data):
        return list(resolve(data, cpu="off").fleet.cpus)

    assert cpus(f"$ lscpu\n{text}".encode(encoding)) == cpus(text.encode()) != []
