"""Judging a file's HIP code for one AMD card, source by source."""

from collections.abc import Sequence

from ..base.notes import gpu_options, rebuild_with
from ..hip.model import Card
from ..hip.targets import HipTargets, known_targets
from .verdict import Finding, Grade


def judge(
    sources: Sequence[HipTargets | None], card: Card, fleet: Sequence[Card]
) -> Finding | None:
    """None where the file has no HIP code. A fix serves the whole ``fleet``."""
    if not sources:
        return None
    if None in sources:
        message = (
            "its HIP code is in other files, in an unknown form, or needs the zstandard package"
        )
        return Finding("gpu", str(card), Grade.NOT_JUDGED, "unknown-format", message)
    failing = sum(not targets.serve(card.gfx) for targets in sources if targets is not None)
    if not failing:
        return Finding("gpu", str(card), Grade.NOTHING_FOUND, "machine-code", "machine code")
    grade, share = Grade.FAILS, ""
    if failing < len(sources):  # the kernels that fail may never be launched
        grade, share = Grade.PROBABLY_FAILS, f" in {failing} of {len(sources)} source files"
    message = f'it has no code for {card.gfx}{share} ("invalid device function")'
    fix = rebuild_with(gpu_options(known_targets(each.gfx for each in fleet)))
    return Finding("gpu", str(card), grade, "no-kernel-image", message, fix)
