"""`archresolve gpu NAME`: which number is my card, and which CUDA do I need?"""

from argparse import Namespace

from ..machines.vendor import parse_card
from ..machines.vendors import VENDORS
from ..output.card import as_json, as_text


def main(arguments: Namespace) -> int:
    _, card = parse_card(" ".join(arguments.name), VENDORS)
    print(as_json(card) if arguments.json else as_text(card))
    return 0
