"""`archresolve gpu NAME`: which number is my card, and which CUDA do I need?"""

from argparse import Namespace

from ..base.notes import printable
from ..cuda.features import FEATURES
from ..cuda.releases import RELEASES, Lifetime, lifetime_of
from ..hip.card_table import PORTABLE
from ..hip.model import Card as AmdCard
from ..hip.targets import generic_of
from ..machines.vendor import parse_card
from ..machines.vendors import VENDORS
from ..output.as_json import document
from ..output.report import table


def main(arguments: Namespace) -> int:
    _, card = parse_card(" ".join(arguments.name), VENDORS)
    if isinstance(card, AmdCard):
        return _show_amd(card, as_json=arguments.json)
    gpu = card.capability
    assert gpu is not None
    span = lifetime_of(gpu)
    features = [name for name, feature in FEATURES.items() if feature.is_in(gpu)]
    if arguments.json:
        first, last = (release and str(release) for release in span or (None, None))
        facts = {"capability": str(gpu), "sm": gpu.number, "features": features}
        print(document((), name=card.name, **facts, first_toolkit=first, last_toolkit=last))
        return 0
    thor = "; CUDA 12.8 and 12.9 call it 101" if gpu.number == 110 else ""
    rows = [
        ("number", f"compute capability {gpu}, which is sm_{gpu.number}{thor}"),
        ("toolkits", _toolkits(span)),
        ("features", ", ".join(features) or "none"),
        ("CMake", f"-DCMAKE_CUDA_ARCHITECTURES={gpu.number}"),
        ("torch", f"TORCH_CUDA_ARCH_LIST={gpu}"),
    ]
    print(printable(card.name), *table(rows), sep="\n")
    return 0


def _show_amd(card: AmdCard, *, as_json: bool) -> int:
    generic, is_portable = generic_of(card.gfx), card.gfx in PORTABLE.split()
    if as_json:
        facts = {"gfx": card.gfx, "generic": generic or None, "in_portable": is_portable}
        print(document((), name=card.name, **facts))
        return 0
    rows = [
        ("number", f"{card.gfx}; it is an AMD card, which runs HIP and not CUDA"),
        ("generic", generic or "no generic target covers it"),
        ("portable", "includes it" if is_portable else "leaves it out, so name it with --gpu"),
        ("CMake", f"-DCMAKE_HIP_ARCHITECTURES={card.gfx} -DGPU_TARGETS={card.gfx}"),
        ("torch", f"PYTORCH_ROCM_ARCH={card.gfx}"),
    ]
    print(printable(card.name), *table(rows), sep="\n")
    return 0


def _toolkits(span: Lifetime | None) -> str:
    if span is None:
        return f"none up to CUDA {max(RELEASES)} has this target"
    if span.last is None:
        return f"CUDA {span.first} or newer"
    return f"CUDA {span.first} to {span.last}; later ones cannot build for it"
