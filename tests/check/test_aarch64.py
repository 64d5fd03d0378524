"""aarch64 code, with qemu as the judge."""

import pytest
from support import tools

pytestmark = pytest.mark.slow

PI4 = "armv8-a+crc"
ATOMICS = "".join(
    f"int add{n}(int *p) {{ return __atomic_fetch_add(p, {n}, __ATOMIC_SEQ_CST); }}\n"
    for n in range(1, 40)
)


def built(text, *flags):
    compiler = tools.program("aarch64-linux-gnu-gcc")
    tools.run(compiler, "-O2", "-x", "c", "-", "-o", "built", *flags, input=text)
    return "./built"


def using(instruction):
    body = f'asm volatile("{instruction}" ::: "x9");'
    return f"__attribute__((noinline)) void newer(void) {{ {body} }}\n"


def dies(program):
    return tools.emulated("cortex-a72", program, family="aarch64").died_of_sigill


@pytest.mark.parametrize(
    ("feature", "instruction"),
    [
        ("lse", "ldadd wzr, w9, [sp]"),
        ("rcpc", "ldapr w9, [sp]"),
        ("dotprod", "sdot v0.4s, v1.16b, v2.16b"),
        ("fp16", "fadd v0.8h, v1.8h, v2.8h"),
        ("i8mm", "smmla v0.4s, v1.16b, v2.16b"),
        ("bf16", "bfdot v0.4s, v1.8h, v2.8h"),
        ("sve", "add z0.s, z0.s, z0.s"),
    ],
)
@pytest.mark.parametrize("caller", ["main", "constructor"])
def test_an_instruction_on_the_way_in_fails(check, feature, instruction, caller):
    callers = {
        "main": "int main(void) { newer(); }",
        "constructor": "__attribute__((constructor)) void c(void) { newer(); }\nint main(void) {}",
    }
    program = built(using(instruction) + callers[caller], "-march=armv8.6-a+fp16+sve")
    assert dies(program)
    [finding] = check(program, "--cpu", PI4, status=1)["files"][0]["findings"]
    assert (finding["evidence"], finding["missing"]) == ("load-path", [feature])
    assert check(program, "--cpu", f"{PI4}+{feature}")["verdict"] == "nothing-found"


def test_a_dispatched_kernel_raises_no_alarm(check):
    kernel = using(r".arch armv8.2-a+dotprod\n sdot v0.4s, v1.16b, v2.16b")
    main = "int main(void) { if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) newer(); }"
    program = built(f"#include <sys/auxv.h>\n{kernel}{main}")
    assert not dies(program)
    assert check(program, "--cpu", PI4)["verdict"] == "nothing-found"


def test_converting_half_floats_needs_nothing(check):
    program = built(using("fcvt s0, h0") + "int main(void) { newer(); }")
    assert not dies(program)
    assert check(program, "--cpu", PI4)["verdict"] == "nothing-found"


def test_inline_atomics_probably_fail_and_outline_ones_do_not(check):
    library = built(ATOMICS, "-shared", "-fPIC", "-march=armv8.1-a")
    assert check(library, "--cpu", PI4, status=1)["verdict"] == "probably-fails"
    library = built(ATOMICS, "-shared", "-fPIC", "-moutline-atomics")
    assert check(library, "--cpu", PI4)["verdict"] == "nothing-found"
