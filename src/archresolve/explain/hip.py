"""Errors about which AMD GPUs the code is built for."""

import shlex
from collections.abc import Sequence

from ..hip.targets import generic_of, known_targets
from .case import Advice, Case
from .log import Hit


def native_fails(hits: Sequence[Hit], case: Case) -> Advice:
    cause = (
        "the build asks for `native` and saw no AMD GPU, as in `docker build` or on a login node"
    )
    return Advice(cause, case.rebuild())


def target_unsupported(hits: Sequence[Hit], case: Case) -> Advice:
    gfx = hits[0].match[1]
    cause = f"this ROCm's compiler, or its device libraries, cannot build for {gfx}"
    if case.amd_cards and all(card.gfx != gfx for card in case.amd_cards):
        wanted = shlex.quote(str(known_targets(card.gfx for card in case.amd_cards)))
        return Advice(f"{cause}\n{case.cards} does not need it.", case.rebuild(f"--hip {wanted}"))
    if generic := generic_of(gfx):
        return Advice(cause, f"install a newer ROCm; or {case.rebuild(f'--hip {generic}')}")
    return Advice(cause, "install a newer ROCm, or take that target out of the project's list")
