"""CUDA_VISIBLE_DEVICES, read as CUDA reads it."""

import re
from collections.abc import Sequence
from enum import Enum

from ..base.notes import Note, note, setting
from ..base.system import System
from .detect import Method, from_driver_api
from .model import Card, Gpus


def narrow(gpus: Gpus, method: Enum | None, system: System) -> tuple[Gpus, list[Note]]:
    """The cards that count. Hiding them all, or unclearly, leaves them all."""
    value = system.env.get("CUDA_VISIBLE_DEVICES")
    if value is None or not gpus.cards:
        return gpus, []
    order = _cuda_order(gpus.cards, method, system) if re.match(r"\s*\+?[0-9]", value) else None
    cards = visible(value, order or gpus.cards, in_cuda_order=order is not None)
    variable = f"CUDA_VISIBLE_DEVICES={value!r}"
    if cards is None:
        message = f"{variable} cannot be matched to the cards, so all of them count"
        fix = "set CUDA_DEVICE_ORDER=PCI_BUS_ID, or " + setting("gpu", "NAME")
        return gpus, [note("visible-devices-unclear", message, fix)]
    if not cards:
        message = f"{variable} hides every card, so all of them count"
        return gpus, [
            note("visible-devices-none", message, "to build for others, " + setting("gpu", "NAME"))
        ]
    narrowed = gpus._replace(cards=tuple(cards))
    shown = {card.capability for card in cards}
    if hidden := [str(card) for card in gpus.cards if card.capability not in shown]:
        message = f"{variable} hides {', '.join(dict.fromkeys(hidden))}, which is not built for"
        return narrowed, [note("visible-devices", message, "unset it to build for every card")]
    return narrowed, []


def visible(value: str, cards: Sequence[Card], *, in_cuda_order: bool) -> list[Card] | None:
    """The cards that a CUDA program would see, or None where that cannot be told."""
    chosen: list[int] = []
    by_uuid = value.startswith(("GPU-", "MIG-"))
    for entry in value.split(","):
        if by_uuid:
            if entry.startswith("MIG-") and not entry.startswith("MIG-GPU-"):
                return list(cards) if _all_alike(cards) else None  # it does not name its parent
            if not all(card.uuid for card in cards):
                return None
            index = _index_of_uuid(entry.removeprefix("MIG-").partition("/")[0], cards)
        else:
            number = re.match(r"\s*\+?([0-9]{1,9})", entry)
            index = int(number[1]) if number and int(number[1]) < len(cards) else None
        if index is None:  # the list ends at the first bad entry
            break
        if index in chosen:  # and a repeat voids it
            return []
        chosen.append(index)
    if not by_uuid and not in_cuda_order and 0 < len(chosen) < len(cards):
        return None
    return [cards[index] for index in chosen]


def _index_of_uuid(entry: str, cards: Sequence[Card]) -> int | None:
    if not entry.startswith("GPU-") or entry == "GPU-":
        return None
    matches = [i for i, card in enumerate(cards) if card.uuid.lower().startswith(entry.lower())]
    return matches[0] if len(matches) == 1 else None


def _all_alike(cards: Sequence[Card]) -> bool:
    return len({card.capability for card in cards}) == 1


def _cuda_order(
    cards: Sequence[Card], method: Enum | None, system: System
) -> Sequence[Card] | None:
    if method is Method.DRIVER_API or _all_alike(cards):
        return cards
    if system.env.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID" and all(card.bus for card in cards):
        return sorted(cards, key=lambda card: card.bus.lower())
    # The default is fastest first, by a measure that only the driver knows. Any method after NVML
    # was reached because the driver API had already failed.
    answer = from_driver_api(system) if method is Method.NVML else None
    return answer.cards if isinstance(answer, Gpus) else None
