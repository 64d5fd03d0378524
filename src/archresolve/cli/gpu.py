"""`archresolve gpu NAME`: which number is my card, and which CUDA do I need?"""

from argparse import Namespace

from ..base.notes import printable
from ..cuda.cards import parse_card
from ..cuda.features import FEATURES
from ..cuda.releases import RELEASES, Lifetime, lifetime_of
from ..output.as_json import document
from ..output.report import table


def main(arguments: Namespace) -> int:
    card = parse_card(" ".join(arguments.name))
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


def _toolkits(span: Lifetime | None) -> str:
    if span is None:
        return f"none up to CUDA {max(RELEASES)} has this target"
    if span.last is None:
        return f"CUDA {span.first} or newer"
    return f"CUDA {span.first} to {span.last}; later ones cannot build for it"
