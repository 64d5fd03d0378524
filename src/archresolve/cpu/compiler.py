"""Asking the build's compiler and assembler which flags they can honour."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..base.notes import ResolveError, bad_input, setting, suggest, unmet
from ..base.system import Output, System, Task
from ..settings.values import SettingValue
from .arm import AARCH64
from .features import Family, Features, Spelling
from .flags import MSVC_STEPS, Flags, features_of_step, spell, spell_for_msvc
from .model import Compiler, Dialect, family_name
from .x86 import X86_64

# Every x86-64 has these, or they come with SSE4.2; clang has no flag for some.
_ALWAYS_ON = ("mmx", "sse", "fxsr", "cmov", "cx8", "crc32", "evex512")
_HAS_CRYPTO = "#ifndef __ARM_FEATURE_CRYPTO\n#error\n#endif\n"
_USES_AES = "#include <arm_neon.h>\nuint8x16_t trial(uint8x16_t a) { return vaeseq_u8(a, a); }\n"
_REFUSED = r"(?:unrecognized|unknown|unsupported)[^'\n]*'-m([\w.-]+)'"


def find(command: tuple[str, ...], named: SettingValue | None, system: System) -> Compiler | None:
    """CMake's compiler, else the named one, else the one that CMake would find."""
    if not command and named:
        command = _command(named, system)
    if not command:
        command = tuple(filter(None, map(system.which, system.platform.compilers)))[:1]
    return identify(command, system) if command else None


def _command(named: SettingValue, system: System) -> tuple[str, ...]:
    first, *rest = named.text.split()  # CXX may be "ccache g++"
    for program, arguments in ((named.text, []), (first, rest)):
        if path := system.which(program):
            return (path, *arguments)
    found = (p for folder in system.env.paths("PATH") for p in system.find(folder, "*++*"))
    fix = suggest(first, map(os.path.basename, found), "give the path of a C++ compiler")
    raise bad_input("missing-compiler", f"there is no C++ compiler at {named}", fix)


def identify(command: tuple[str, ...], system: System) -> Compiler:
    """Asks a compiler which processor it builds for."""
    name = re.sub(
        r"(-[0-9.]+)?(\.exe|\.bat|\.cmd)?$", "", os.path.basename(command[0]).lower(), count=1
    )
    if name == "cl":  # with no arguments it prints "... Compiler Version 19.40.33811 for x64"
        output = system.run(command)
        banner = re.search(r"(\d+)\.(\d+)\.\d+.*?\b(x64|x86|ARM64)\b", output.err + output.out)
        if banner:
            version = int(banner[1]) * 100 + int(banner[2])
            return Compiler(command, family_name(banner[3]), Dialect.MSVC, msvc_version=version)
    else:
        is_cl = name == "clang-cl" or "--driver-mode=cl" in command
        output = system.run([*command, "/clang:-dumpmachine" if is_cl else "-dumpmachine"])
        if triple := re.fullmatch(r"(\w+)-[\w.-]+\s*", output.out):
            return Compiler(
                command, family_name(triple[1]), Dialect.CLANG_CL if is_cl else Dialect.GNU
            )
    reason = "it does not say which processor it builds for" if output.ok else output.complaint
    message = f"{' '.join(command)} is not a working C++ compiler: {reason}"
    raise unmet("broken-compiler", message, "name a working one: " + setting("cxx", "PATH"))


class Native(NamedTuple):
    """What is safe to take from -march=native. Its -march is not."""

    tuning: tuple[str, ...] = ()
    other_features: tuple[str, ...] = ()  # as flags: those that have no row in our table


def ask_native(compiler: Compiler, family: Family, system: System) -> Native:
    flag = f"{family.cpu_option}=native"
    said = system.run([*compiler.command, flag, "-###", "-E", "-x", compiler.language, "-"]).err
    others = []
    if family is X86_64:
        listed = re.findall(r'(?: -m(?!no-)|"-target-feature" "\+)([a-z][\w.-]*)(?=[\s"])', said)
        names = (name for name in listed if not X86_64.lookup(name) and name not in _ALWAYS_ON)
        others = [f"-m{name}" for name in dict.fromkeys(names)]
        if "-mabm" in said.split():  # the table has it as another name of lzcnt
            others.append("-mabm")
    return Native(_tuning_in(said), tuple(others))


def _tuning_in(said: str) -> tuple[str, ...]:
    for pattern in (r"-mtune=", r'"-target-cpu" "', r"-mcpu="):
        names = [name for name in re.findall(pattern + r"([\w.-]+)", said) if name != "native"]
        if names:
            return () if names[-1] in ("generic", "x86-64") else (f"-mtune={names[-1]}",)
    return ()


def march_reader(
    compiler: Compiler | None, family: Family, system: System
) -> Callable[[str], Features | None]:
    """Tells what a -march turns on, or None if the compiler does not know it. It asks once."""

    @functools.cache
    def read(march: str) -> Features | None:
        if level := family.levels.get(march.removeprefix("-march=")):
            return level
        if compiler is None or compiler.family != family.name:
            return features_of_step(march)
        try:
            return features_of(compiler, family, [march], "the project", system)
        except ResolveError:
            return None

    return read


def features_of(
    compiler: Compiler, family: Family, flags: Sequence[str], origin: str, system: System
) -> Features:
    """What the user's or the project's flags turn on, read from the compiler's macros."""
    if compiler.is_msvc:
        return features_of_step(flags[-1]) or family.levels[family.baseline]
    output = system.run([*compiler.command, *flags, "-dM", "-E", "-x", compiler.language, "-"])
    if not output.ok:
        message = f"{compiler} rejects {' '.join(flags)} (from {origin}): {output.complaint}"
        raise unmet("flags-rejected", message, f"take it out of {origin}, or correct it")
    macros = set(re.findall(r"^#define (\w+)", output.out, re.M))
    found = {feature.name for feature in family.features.values() if feature.macro in macros}
    # Some features have no macro, or none in older compilers; a level that is named has them all.
    levels = (flag.removeprefix("-march=").partition("+")[0] for flag in flags)
    named = [family.levels[level] for level in levels if level in family.levels]
    silent = {name for name in (named[-1] if named else ()) if not family.features[name].has_flag}
    return family.usable(frozenset(found | silent | ({"sahf"} if "sse4.2" in found else set())))


def try_flags(
    wanted: Features, family: Family, compilers: Sequence[Compiler], native: Native, system: System
) -> Flags:
    """The flags for as much of ``wanted`` and ``native`` as every compiler can honour."""
    if compilers[0].is_msvc:
        return spell_for_msvc(family, wanted, lambda step: _has_step(compilers[0], step, system))
    trial = _Trial(compilers, family, system)
    flags = trial.with_crypto(trial.confirm(wanted, native))
    options = (_at_full_width(option, compilers, system) for option in flags.options)
    return flags._replace(options=tuple(options))


def _has_step(compiler: Compiler, option: str, system: System) -> bool:
    first = MSVC_STEPS[option].first_msvc
    if compiler.dialect == Dialect.MSVC or not first:
        return compiler.msvc_version >= first
    output = system.run([*compiler.command, option, "/E", "/Tp-"])
    return output.ok and "/arch:" not in output.err  # clang-cl only warns of one that it lacks


def _at_full_width(option: str, compilers: Sequence[Compiler], system: System) -> str:
    """In gcc 14 and clang 18 to 20, -mavx10.1 means 256 bits. Later ones deprecate the suffix."""
    wide = f"{option}-512"
    if option.startswith("-mavx10.") and all(accepts(each, wide, system) for each in compilers):
        return wide
    return option


def accepts(compiler: Compiler, flag: str, system: System) -> bool:
    """Whether the compiler takes the flag without a word."""
    output = system.run([*compiler.command, flag, "-E", "-x", compiler.language, "-"])
    return output.ok and not output.err


def spelling_of_native(compiler: Compiler, system: System) -> str:
    """The flag by which it builds for this machine. POWER's is -mcpu, and a cross one has none."""
    for flag in ("-march=native", "-mcpu=native"):
        if system.run([*compiler.command, flag, "-E", "-x", "c", "-"]).ok:
            return flag
    return ""


class _Trial:
    """Compiles and assembles one instruction of each feature, with every compiler of the build."""

    def __init__(self, compilers: Sequence[Compiler], family: Family, system: System) -> None:
        self._compilers, self._family, self._system = compilers, family, system

    def confirm(self, wanted: Features, native: Native) -> Flags:
        """The most of ``wanted`` that can be had. Usually the first attempt is the answer."""
        family = self._family
        flags = spell(family, family.level_of(wanted), wanted, family.spellings[0])
        more = (*native.tuning, *native.other_features)
        refusal = self._refusal(flags, wanted, more)
        if refusal is None:
            return flags._replace(options=flags.options + more)
        refused = set(re.findall(_REFUSED, refusal.err))
        others = tuple(flag for flag in native.other_features if flag[2:] not in refused)
        if wanted & refused or others != native.other_features:
            return self.confirm(family.usable(wanted - refused), Native(native.tuning, others))
        if others:  # one of them may turn on a feature that the kernel hides
            return self.confirm(wanted, Native(native.tuning))
        if native.tuning and self._refusal(flags, wanted) is None:
            return flags
        flags = self._one_by_one(wanted)
        tuned = native.tuning and self._refusal(flags, None, native.tuning) is None
        return flags._replace(options=flags.options + native.tuning) if tuned else flags

    def with_crypto(self, flags: Flags) -> Flags:
        """Up to gcc 12, +aes+sha2 gives the instructions, but their intrinsics ask for +crypto."""
        if self._family is not AARCH64 or not flags.features >= {"aes", "sha2"}:
            return flags
        if self._failure(flags.options, _HAS_CRYPTO) is None:
            return flags
        march, *others = flags.options
        more = flags._replace(options=(f"{march}+crypto", *others))
        return more if self._failure(more.options, _USES_AES) is None else flags

    def _one_by_one(self, wanted: Features) -> Flags:
        family = self._family
        base, spelling = self._highest_level(wanted)
        # Some flags turn on more than they say (+sme brings SVE2 in gcc 14), so each is also
        # checked for that, unless this compiler's floor is itself above the level.
        limit = wanted if self._refusal(base, wanted) is None else None

        def works(name: str) -> bool:
            features = family.with_needs(base.features | {name})
            return not self._refusal(spell(family, base.level, features, spelling), limit)

        tasks = {
            name: Task(functools.partial(works, name)) for name in family.extras(base.level, wanted)
        }
        kept = family.usable(base.features | {name for name in tasks if tasks[name].result()})
        return spell(family, base.level, kept, spelling)

    def _highest_level(self, wanted: Features) -> tuple[Flags, Spelling]:
        family = self._family
        refusal = Output()
        for level, features in reversed(family.levels.items()):
            for spelling in family.spellings:
                if features <= wanted:
                    flags = spell(family, level, features, spelling)
                    if (failed := self._refusal(flags, None)) is None:
                        return flags, spelling
                    refusal = failed
        raise unmet(
            "broken-compiler",
            f"{self._compilers[0]} cannot compile even for {family.baseline}: {refusal.complaint}",
            "repair the compiler and its assembler, or " + setting("cpu", "off"),
        )

    def _refusal(
        self, flags: Flags, limit: Features | None, more: tuple[str, ...] = ()
    ) -> Output | None:
        return self._failure((*flags.options, *more), self._source(flags.features, limit))

    def _failure(self, options: Sequence[str], source: str) -> Output | None:
        for compiler in self._compilers:
            command = [*compiler.command, *options, "-pipe", "-c", "-o", os.devnull]
            output = self._system.run([*command, "-x", compiler.language, "-"], stdin=source)
            if not output.ok:
                return output
        return None

    def _source(self, used: Features, limit: Features | None) -> str:
        # Inline assembly, since <immintrin.h> alone takes half a second to compile.
        features = self._family.features.values()
        lines = [f'__asm__("{f.instruction}");' for f in features if f.name in used]
        lines += [
            f"#ifdef {f.macro}\n#error {f.name} is turned on too\n#endif"
            for f in features
            if limit is not None and f.macro and f.name not in limit
        ]
        return "\n".join(["void trial() {", *lines, "}\n"])
