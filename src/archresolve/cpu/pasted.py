"""A CPU from the output of lscpu, /proc/cpuinfo, macOS's sysctl or Windows' Coreinfo.

Labels are translated, so the list of features is recognised by what it holds.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .arm import AARCH64
from .features import Family
from .model import Cpu, family_name
from .x86 import X86_64

_ALWAYS_LISTED = {X86_64: {"fpu", "sse2"}, AARCH64: {"fp", "asimd"}}
_WORDS = re.compile(r"[a-z0-9_ \t]+")
_CUT = re.compile(r"(\.\.\.|…|(?<=\w)>)\s*$")
_OTHER_FAMILY = (
    r"[:：\ufffd]\s*(?:(ppc64le|ppc64|s390x|riscv64|loongarch64|armv[67]l)\s*$|(POWER)\d|(rv64)i)"
)
_SYSCTL = r"\b(hw\.optional\.[\w.]+|machdep\.cpu\.\w*features)\s*[:=] *(.*)"
_COREINFO_ROW = r"\s*([\w.-]+)\s+([*-])\s+[A-Z]"
_COREINFO_NAMES = {"LAHF-SAHF": "sahf", "PCLMULDQ": "pclmul", "AVX-512-IFAMA": "avx512ifma"}
# Linux lists the flags in a fixed order. A CPU with all of the first has one of the second, later.
_FOLLOWED_BY = (
    ("sse2", "lm"),
    ("lm", "pni"),
    ("pni", "hypervisor lahf_lm"),
    ("ssse3", "lahf_lm"),
    ("fma movbe", "bmi2"),
    ("fma smep avx2", "xsaveopt"),
    ("avx512f", "avx512vl avx512er"),
    ("asimd atomics", "asimdrdm"),
)


class Reading(NamedTuple):
    cpus: tuple[Cpu, ...]  # one for each distinct list of features
    cut_short: bool = False


def read(lines: Sequence[str]) -> Reading:
    name = " ".join(_brand(lines).split())
    lists = dict.fromkeys(_feature_lists(lines))
    cpus = [Cpu.from_words(family.name, name, text.split()) for family, text, _ in lists]
    if not cpus and (reading := _from_coreinfo(lines)):
        return reading
    cpus = cpus or _from_sysctl(lines, name) or _of_another_family(lines, name)
    cut = any(cut or _has_lost_its_end(family, text.split()) for family, text, cut in lists)
    return Reading(tuple(dict.fromkeys(cpus)), cut)


def _has_lost_its_end(family: Family, words: Sequence[str]) -> bool:
    last = words[-1]
    if not family.lookup(last):
        names = (f"{feature.name} {feature.aliases}" for feature in family.features.values())
        spelled = re.sub(r"[-_.]", "", " ".join(names)).split()
        if any(name.startswith(last.replace("_", "")) for name in spelled):
            return True
    listed = set(words)
    return any(
        listed.issuperset(early.split()) and listed.isdisjoint(later.split())
        for early, later in _FOLLOWED_BY
    )


def _from_coreinfo(lines: Sequence[str]) -> Reading | None:
    rows = {row[1]: row[2] == "*" for row in map(re.compile(_COREINFO_ROW).match, lines) if row}
    # On Arm, Coreinfo describes the emulator that runs it.
    if "SSE2" not in rows or any(line.startswith("ARMv") for line in lines):
        return None
    shown = {X86_64.lookup(_COREINFO_NAMES.get(word, word)): has for word, has in rows.items()}
    features = {name for name, has in shown.items() if name and has}
    if not rows.get("OSXSAVE", True):
        features.discard("xsave")  # and with it AVX
    brands = (line for line in lines if re.match(r"(?:\d+th Gen )?(?:Intel\(R\)|AMD )", line))
    cpu = Cpu(X86_64.name, " ".join(next(brands, "").split()), frozenset(features))
    return Reading((cpu,), cut_short=not X86_64.levels["x86-64-v3"].issubset(shown))


def _brand(lines: Sequence[str]) -> str:
    for line in lines:
        if line.startswith("model name\t: "):  # every build reads this form, so it is kept quick
            return line.partition(":")[2]
    # What is left of a Chinese label that was saved as GBK. A colon alone ends as U+FFFD.
    gbk_label = "型号名称：".encode("gbk").decode(errors="replace")
    brand = re.compile(
        r"(?:(?:^\W*(?:model name|型号名称|machdep\.cpu\.brand_string|cpu)\s*[:：=]"
        rf"|{gbk_label})\s*(\D.*)"
        r"|[:：\ufffd]\s*((?:\d+th Gen )?(?:Intel\(R\)|INTEL\(R\)|AMD (?:EPYC|Ryzen)).*))",
        re.I,
    )
    found = (brand.search(line) for line in lines if len(line) < 300)
    return next((each[1] or each[2] for each in found if each), "")


def _feature_lists(lines: Sequence[str]) -> Iterator[tuple[Family, str, bool]]:
    for number, line in enumerate(lines):
        if "fpu" not in line and "asimd" not in line:
            continue
        start = re.search(r"\b(?:fpu|fp(?=\s+asimd))\b", line)
        if start is None:
            continue
        family = X86_64 if start[0] == "fpu" else AARCH64
        text = line[start.start() :]
        if not _WORDS.match(text.removeprefix("fpu").lstrip()):  # "fpu : yes"
            continue
        following = number + 1
        while following < len(lines) and _continues(lines[following], family):
            text = _rejoin(text, lines[following], family)
            following += 1
        words = re.findall(r"[a-z0-9_]+", text)
        cut = bool(_CUT.search(text))
        if re.search(r"\w(\.\.\.|…|>)\s*$", text):
            words = words[:-1]  # it may be the start of a longer name
        if _ALWAYS_LISTED[family].issubset(words):
            yield family, " ".join(words), cut


def _continues(line: str, family: Family) -> bool:
    """Whether a line is the rest of a list that a terminal or an editor wrapped."""
    body = _CUT.sub("", line.lstrip("> ")).strip()
    if not _WORDS.fullmatch(body) or body.startswith(("fpu ", "fp ")):
        return False
    words = body.split()
    return line[0].isspace() or "_" in body or sum(bool(family.lookup(w)) for w in words) > 1


def _rejoin(text: str, line: str, family: Family) -> str:
    # lscpu wraps in the middle of a word, and the space at a break is lost when it does not.
    rest = line.lstrip("> \t")
    straddling = text.split()[-1] + rest.split()[0]
    is_one_word = family.lookup(straddling) or straddling == "lm"
    return text.rstrip() + ("" if is_one_word else " ") + rest


def _from_sysctl(lines: Sequence[str], name: str) -> list[Cpu]:
    words: list[str] = []
    for entry in filter(None, (re.search(_SYSCTL, line) for line in lines)):
        key, value = entry[1], entry[2].strip()
        if key.startswith("machdep"):
            words += value.lower().split()
        elif value == "1":
            words.append(key.rpartition(".")[2].removeprefix("FEAT_").lower())
    if "fpu" in words:
        return [Cpu.from_words(X86_64.name, name, words)]
    if {"neon", "advsimd", "arm64", "dotprod"}.intersection(words):
        return [Cpu.from_words(AARCH64.name, name, words)]
    return []


def _of_another_family(lines: Sequence[str], name: str) -> list[Cpu]:
    for found in filter(None, (re.search(_OTHER_FAMILY, line) for line in lines)):
        return [Cpu(family_name(found[1] or ("ppc64" if found[2] else "riscv64")), name)]
    return []
