"""The reply to archresolve_cpu_variants(): which levels are worth compiling, and their flags."""

from collections.abc import Sequence
from functools import partial

from .. import resolver
from ..base.notes import Note, note, setting, warning
from ..base.system import System, Task
from ..cpu import compiler
from ..cpu.features import Family, Features
from ..cpu.model import FAMILIES
from ..cpu.request import parse_spec
from ..flags import cpu_options
from ..flags.goal import cpu_goal
from ..flags.line import VARIANT_MARK
from ..resolver.decide import refuse_warnings
from ..resolver.facts import CPU, Facts
from ..resolver.request import Request
from ..settings.values import Rank, SettingValue
from . import genex
from .query import CURRENT, TARGET, Query
from .reply import Reply, Variant, status

_ORIGIN = "archresolve_cpu_variants(LEVELS)"


def reply(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    names = list(dict.fromkeys(name.lower() for name in query.variant_levels))
    specs = {
        n: SettingValue("cpu", n, Rank.CMAKE_ARGUMENT, _ORIGIN).parse(parse_spec) for n in names
    }
    build = query.build()
    request = resolver.parse_request(query.settings(system.env), build, system)
    if query.variants_obstacle:
        message = (
            f"{query.variant_sources} is built only for the baseline: {query.variants_obstacle}"
        )
        fix = "for speed on one kind of machine, " + setting("cpu", "LEVEL")
        notes = [warning("variants-unavailable", message, fix)]
        refuse_warnings(notes if request.strict else [])
        return Reply(), notes

    facts = resolver.look(request, build, system, [CPU])
    cxx = facts.cxx or compiler.find(query.cxx, None, system)
    family = FAMILIES.get(facts.purpose.cpu_family)
    if cxx is None or family is None:
        return Reply(), []
    compilers = facts.compilers or (cxx,)
    baseline, is_for_this_machine = _baseline(
        query, request, facts._replace(cxx=cxx), family, system
    )
    listed = {name: spec[family] for name, spec in specs.items() if family in spec}
    included = [name for name, features in listed.items() if features <= baseline]
    limits = [limit.spec[family] for limit in request.cpu.maximums if family in limit.spec]
    wanted = {
        name: family.with_needs(features | baseline)  # the target's code may need all of its own
        for name, features in listed.items()
        if name not in included and not is_for_this_machine
        if all(features <= limit for limit in limits)
    }
    trial = partial(
        compiler.try_flags,
        family=family,
        compilers=compilers,
        native=compiler.Native(),
        system=system,
    )
    trials = {name: Task(partial(trial, features)) for name, features in wanted.items()}

    variants, notes = [], []
    for name, task in trials.items():
        flags = task.result()
        if lacking := family.extras(flags.level, listed[name] - flags.features):
            message = (
                f"{name} is left out, since {cxx} or its assembler cannot use {', '.join(lacking)}"
            )
            notes.append(note("variant-left-out", message, "use a newer compiler and binutils"))
        else:
            options = " ".join([*flags.options, *_tuning(flags.features, query), VARIANT_MARK])
            variants.append(Variant(name, options, " ".join(family.ordered(flags.features))))
    built = ", ".join(variant.name for variant in variants)
    text = f"the baseline and {built}, chosen at run time" if built else "compiled once"
    if is_for_this_machine:
        text += ", since the build is for this machine"
    return Reply(
        messages=[status(f"{query.variant_sources}: {text}")],
        variants=variants,
        variants_in_baseline=included,
        variant_flags=_object_flags(query, family),
    ), notes


def _tuning(features: Features, query: Query) -> list[str]:
    """For x86-64-v4, clang vectorises loops only 256 bits wide unless it is told. gcc uses 512."""
    is_stated = any("-mprefer-vector-width" in text.value for text in query.texts)
    return ["-mprefer-vector-width=512"] if "avx512f" in features and not is_stated else []


def _baseline(
    query: Query, request: Request, facts: Facts, family: Family, system: System
) -> tuple[Features, bool]:
    """What the target's own flags turn on, and whether that is all that this machine has."""
    language = query.variant_language
    variables = (f"CMAKE_{language}_FLAGS", f"CMAKE_{language}_FLAGS_{query.config.upper()}")
    texts = [text for text in query.texts if text.scope == CURRENT and text.name in variables]
    texts += (text for text in query.texts if text.scope == TARGET)
    values = tuple((each.name, each.value) for each in query.expressions)
    context = genex.Context(language=language, config=query.config, values=values)
    options = cpu_options.read(" ".join(genex.evaluate(text.value, context) for text in texts))

    plan = resolver.decide(request._replace(strict=False), facts)
    goal = cpu_goal(request, facts.purpose, plan)
    if query.is_unedited and goal and (options.is_native or not options.march):
        # The flags are edited only at the end of the configure.
        gets_ours = options.is_native or goal.is_chosen or not options.has_own_flags(family)
        if gets_ours and not goal.keeps_baseline:
            options = cpu_options.read(" ".join([*goal.flags, *options.switches]))
    flags = [options.march] if options.march else []
    flags += options.turned_on(family)
    assert facts.cxx
    features = compiler.features_of(facts.cxx, family, flags, "the target's flags", system)
    is_ours = plan.cpu.is_native and options.march in plan.cpu.flags
    return features, options.is_native or is_ours


def _object_flags(query: Query, family: Family) -> list[str]:
    """For ordinary objects, in which each variable stands alone, and a call is seen to be one."""
    flags = ["-fno-lto", "-fdata-sections", "-fplt"]
    if family.name == "aarch64":
        identities = {each.name: each.value for each in query.expressions}
        for language in ("C", "CXX"):
            is_gcc = identities.get(f"{language}_COMPILER_ID") == "GNU"
            flag = "-fno-section-anchors" if is_gcc else "-mno-global-merge"
            flags.append(f"$<$<COMPILE_LANGUAGE:{language}>:{flag}>")
    return flags
