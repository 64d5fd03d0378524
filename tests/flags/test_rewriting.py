"""Whatever the spelling, only the flags that the rules name are touched, and only once."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archresolve.cpu.x86 import X86_64
from archresolve.cuda.parse import parse_targets
from archresolve.flags.compile_commands import line_of
from archresolve.flags.cpu import options as cpu_options
from archresolve.flags.cpu import rules as cpu_rules
from archresolve.flags.cpu.goal import CpuGoal
from archresolve.flags.cpu.rules import ProjectCpu
from archresolve.flags.cuda import options as cuda_options

FEATURES = X86_64.with_needs(X86_64.levels["x86-64-v4"] | {"aes", "avx512vnni"})
GOAL = CpuGoal(X86_64, FEATURES, ("-march=x86-64-v4", "-maes", "-mavx512vnni"), is_chosen=True)
BYSTANDERS = [
    *"-O2 -fPIC -c -o k.o -mavx2 -mno-avx512f -m64 -maxrregcount=64 -Xcompiler=-Wall".split(),
    *"-DFLAG=-march=native -I/opt/-march=native src/-arch=sm_80.cu -march=nativeish".split(),
    '-DFLAGS="-O2 -march=native -arch=sm_70"',
    "-Xptxas=-v",
    "-Wa,-march=native",
    "-Xopenmp-target -march=native",
]
NATIVES = [
    *"-march=native -mcpu=native -mcpu=native+crypto -Xcompiler=-march=native".split(),
    "-Xcompiler -march=native",
    "--compiler-options=-march=native",
    '-Xcompiler "-march=native"',
    "-Xcompiler '-march=native'",
]
TARGETS = {
    "-gencode arch=compute_80,code=sm_80": "80-real",
    "-gencode=arch=compute_80,code=compute_80": "80-virtual",
    "--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]": "90a",
    "--generate-code arch=compute_75,code=sm_86": "86-real",
    '-gencode arch=compute_86,code=\\"sm_86,compute_86\\"': "86",
    '-gencode=arch=compute_86,code="sm_86,compute_86"': "86",
    '-gencode "arch=compute_89,code=sm_89"': "89-real",
    "-gencode arch=compute_80,code=lto_80": "80-real",
    "-gencode=code=sm_87,arch=compute_87": "87-real",
    "-arch=sm_70": "70",
    "-arch sm_70": "70",
    "--gpu-architecture=compute_61": "61-virtual",
    "-arch=compute_60 -code=sm_60,sm_61": "60-real;61-real",
    "--gpu-architecture compute_60 --gpu-code sm_61": "61-real",
    "--cuda-gpu-arch=sm_52": "52",
}


def lines(flags):
    return st.lists(st.sampled_from([*BYSTANDERS, *flags]), max_size=10)


def tidy(text):
    return " ".join(text.split())


@given(lines(NATIVES))
def test_native_is_swapped_word_for_word(words):
    def expected(word):
        return re.sub(r"-m\w+=native[+\w]*", GOAL.flags[0], word) if word in NATIVES else word

    once = cpu_rules.swap(" ".join(words), GOAL, ProjectCpu())
    assert once == " ".join(map(expected, words))
    assert cpu_rules.swap(once, GOAL, ProjectCpu()) == once


@given(lines(NATIVES))
def test_native_is_taken_out_with_its_xcompiler(words):
    once = cpu_rules.without_native(" ".join(words))
    assert tidy(once) == " ".join(word for word in words if word not in NATIVES)
    assert cpu_rules.without_native(once) == once


@given(lines([*NATIVES, "-march=haswell"]))
def test_a_line_that_has_our_flags_gets_no_more(words):
    def rewrite(line):
        swapped = cpu_rules.swap(line, GOAL, ProjectCpu())
        before, after = cpu_options.read(line), cpu_options.read(swapped)
        return " ".join([swapped, *cpu_rules.additions(before, after, GOAL, ProjectCpu())])

    once = rewrite(" ".join(words))
    assert rewrite(once) == once
    assert "-mno-avx512f" not in words or "-mavx512vnni" not in once


def has_one_arch_at_most(words):
    return sum(word.startswith(("-arch", "--gpu-arch")) for word in words) < 2


@given(lines(TARGETS).filter(has_one_arch_at_most))
def test_targets_are_read_and_replaced_in_every_spelling(words):
    line, listed = " ".join(words), [TARGETS[word] for word in words if word in TARGETS]
    assert cuda_options.read(line).targets == (parse_targets(";".join(listed)) if listed else ())
    new = parse_targets("90a;120-real")
    once = cuda_options.with_list(line, new.gencode_flags)
    assert cuda_options.read(once).targets == (new if listed else ())
    rest = once.replace(" ".join(new.gencode_flags), "")
    assert tidy(rest) == " ".join(word for word in words if word not in TARGETS)
    assert cuda_options.with_list(once, new.gencode_flags) == once


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-Xcompiler=-O2,-march=native,-g", "-Xcompiler=-O2,-g"),
        ("-Xcompiler -fPIC,-march=native -g", "-Xcompiler -fPIC -g"),
        ('-Xcompiler "-march=native -O3"', '-Xcompiler "-O3"'),
        ("SHELL:-mtune=native;SHELL:-include a.h", "SHELL:-include a.h"),
        ("SHELL:-g -march=native;-O1", "SHELL:-g ;-O1"),
        ("-O1;-Xcompiler;-march=native;-g", "-O1;-g"),
        ("$<IF:$<CONFIG:Debug>,-O0,-march=native>", "$<IF:$<CONFIG:Debug>,-O0,>"),
        ("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-march=native>", "$<$<COMPILE_LANGUAGE:CUDA>:>"),
    ],
)
def test_a_list_keeps_its_other_flags(flags, expected):
    assert cpu_rules.without_native(flags) == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-arch=compute_75 -O2 -code=sm_75", "75-real"),
        ("-code=sm_80 -g --gpu-code compute_80 -arch=compute_80", "80"),
        ("-arch=sm_70 -arch=sm_80", "80"),
    ],
)
def test_arch_and_code_are_read_together_wherever_they_stand(flags, expected):
    assert str(cuda_options.read(flags).targets) == expected
    assert "code" not in cuda_options.with_list(flags, [])


@pytest.mark.parametrize("option", ["@", "--options-file ", "-optf="])
def test_a_response_file_is_read(option):
    command = f"nvcc {option}more.rsp -c k.cu -o CMakeFiles/ops.dir/k.cu.o"
    files = {"more.rsp": "-arch=sm_80\n-Xcompiler=-O2,-march=haswell\n"}
    line = line_of({"file": "k.cu", "command": command}, files.get)
    assert line.target == "ops"
    assert cpu_options.of_line(line).march == "-march=haswell"
    assert cuda_options.of_line(line).targets.sms == [80]
