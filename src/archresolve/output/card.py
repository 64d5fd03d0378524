"""What there is to know of one card, as text and as JSON."""

from typing import NamedTuple

from ..base.notes import printable
from ..cuda.features import FEATURES
from ..cuda.model import Card as NvidiaCard
from ..cuda.releases import RELEASES, Lifetime, lifetime_of
from ..hip.card_table import PORTABLE
from ..hip.model import Card as AmdCard
from ..hip.targets import generic_of
from .as_json import document
from .report import Row, table

_THORS_OTHER_NUMBER = {
    101: "; CUDA 13.0 and later call it 110",
    110: "; CUDA 12.8 and 12.9 call it 101",
}


class _Description(NamedTuple):
    rows: list[Row]
    data: dict[str, object]


def as_text(card: NvidiaCard | AmdCard) -> str:
    return "\n".join([printable(card.name), *table(_describe(card).rows)])


def as_json(card: NvidiaCard | AmdCard) -> str:
    return document((), name=card.name, **_describe(card).data)


def _describe(card: NvidiaCard | AmdCard) -> _Description:
    return _amd(card) if isinstance(card, AmdCard) else _nvidia(card)


def _nvidia(card: NvidiaCard) -> _Description:
    gpu = card.capability
    assert gpu is not None
    span = lifetime_of(gpu)
    features = [name for name, feature in FEATURES.items() if feature.is_in(gpu)]
    thor = _THORS_OTHER_NUMBER.get(gpu.number, "")
    rows = [
        ("number", f"compute capability {gpu}, which is sm_{gpu.number}{thor}"),
        ("toolkits", _toolkits(span)),
        ("features", ", ".join(features) or "none"),
        ("CMake", f"-DCMAKE_CUDA_ARCHITECTURES={gpu.number}"),
        ("torch", f"TORCH_CUDA_ARCH_LIST={gpu}"),
    ]
    first, last = (release and str(release) for release in span or (None, None))
    data = {"capability": str(gpu), "sm": gpu.number, "features": features}
    return _Description(rows, {**data, "first_toolkit": first, "last_toolkit": last})


def _amd(card: AmdCard) -> _Description:
    generic, is_portable = generic_of(card.gfx), card.gfx in PORTABLE.split()
    rows = [
        ("number", f"{card.gfx}; it is an AMD card, which runs HIP and not CUDA"),
        ("generic", generic or "no generic target covers it"),
        ("portable", "includes it" if is_portable else "leaves it out, so name it with --gpu"),
        ("CMake", f"-DCMAKE_HIP_ARCHITECTURES={card.gfx} -DGPU_TARGETS={card.gfx}"),
        ("torch", f"PYTORCH_ROCM_ARCH={card.gfx}"),
    ]
    return _Description(
        rows, {"gfx": card.gfx, "generic": generic or None, "in_portable": is_portable}
    )


def _toolkits(span: Lifetime | None) -> str:
    if span is None:
        return f"none up to CUDA {max(RELEASES)} has this target"
    if span.last is None:
        return f"CUDA {span.first} or newer"
    return f"CUDA {span.first} to {span.last}; later ones cannot build for it"
