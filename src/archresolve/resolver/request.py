"""The whole request: every setting, parsed."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..base.build import Build
from ..base.environment import Environment
from ..cpu import request as cpu
from ..machines.vendor import GpuRequest, Vendor, parse_card
from ..settings.table import is_on
from ..settings.values import Mode, Settings, SettingValue


class Request(NamedTuple):
    settings: Settings
    vendors: Sequence[Vendor]
    gpus: Mapping[str, Any]  # each vendor's GpuRequest
    cpu: cpu.CpuRequest
    machines: tuple[SettingValue, ...]
    guard: bool
    strict: bool

    def gpu(self, vendor: str) -> GpuRequest:
        asked: GpuRequest = self.gpus[vendor]
        return asked

    @property
    def asks_for_gpu(self) -> bool:
        return any(asked.implies_use for asked in self.gpus.values())

    def chose(self, vendor: str) -> bool:
        """Whether the settings say which of that vendor's cards to build for."""
        asked = self.gpu(vendor)
        if asked.mode is Mode.OFF:
            return False
        return asked.mode is not Mode.AUTO or bool(asked.cards or self.machines)

    def names_only_others_cards(self, vendor: str) -> bool:
        return not self.gpus[vendor].cards and any(asked.cards for asked in self.gpus.values())


def parse(
    settings: Settings,
    vendors: Sequence[Vendor],
    build: Build,
    env: Environment,
    read_cpu_name: cpu.NameReader,
) -> Request:
    flags, origin = env.get("CXXFLAGS", ""), "CXXFLAGS"
    if build.cxx_flags is not None and build.cxx_flags.strip() != flags.strip():
        flags, origin = build.cxx_flags, "CMAKE_CXX_FLAGS"
    cxx = settings.winner("cxx")
    command = " ".join(build.cxx) or (cxx.text if cxx else "")
    _, _, arguments = command.partition(" ")  # it may hold flags after the compiler
    if " -m" in f" {arguments}":
        flags, origin = f"{arguments} {flags}", f"{cxx.origin if cxx else 'CXX'} and {origin}"
    cards = _named_cards(settings, vendors)
    return Request(
        settings,
        vendors,
        {vendor.NAME: vendor.parse_request(settings, cards[vendor.NAME]) for vendor in vendors},
        cpu.parse_request(settings, flags, origin, env.exported("CPU_FLAGS") or "", read_cpu_name),
        tuple(settings.winners("machine")),
        is_on(settings, "guard"),
        is_on(settings, "strict"),
    )


def _named_cards(settings: Settings, vendors: Sequence[Vendor]) -> dict[str, list[object]]:
    """The `gpu` setting by vendor, unless a higher source gives machine files."""
    cards: dict[str, list[object]] = {vendor.NAME: [] for vendor in vendors}
    machine = settings.winner("machine")
    for named in settings.winners("gpu"):
        if machine and machine.rank < named.rank:
            break
        vendor, card = named.parse(lambda text: parse_card(text, vendors))
        cards[vendor.NAME].append(card)
    return cards
