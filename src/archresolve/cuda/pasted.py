"""Cards and driver from the output of nvidia-smi (table, -L, -q, CSV) and lspci."""

import re
from collections.abc import Sequence

from .cards import identify
from .model import Card, Driver, Gpus
from .releases import Release
from .targets import Capability

_BUS = r"(?:[0-9a-f]{4,8}:)?[0-9a-f]{2}:[0-9a-f]{2}\.[0-9a-f]"
_TABLE_ROW = re.compile(
    rf"\|\s+[0-9]+\s+(\S.{{0,40}}?)\s+(?:On|Off|N/A|WDDM|TCC|MCDM)\s*\|\s*({_BUS}|N/A)", re.I
)
_LISTED = re.compile(r"\bGPU [0-9]+: (.+?)(?: \(UUID: .*|\s*)$")
_QUERIED = re.compile(r"^\s*Product Name\s+: (?!MLU)(.+?)\s*$")
_LSPCI = re.compile(
    rf"({_BUS}) \"?(?:VGA compatible controller|3D controller|Display controller|03[0-9]{{2}})"
    r".{0,12}?((?:NVIDIA|10de:).*)",
    re.I,
)
_COLUMNS = {"name", "gpu_name", "compute_cap"}
_HEADERLESS = re.compile(r"(?:NVIDIA|Tesla|Quadro|GeForce|GRID) (?!Corporation)")
_DRIVER = re.compile(r"(?:Driver|KMD) Version\s*: *([0-9]{3}\.[0-9.]+)")
_CUDA = re.compile(r"CUDA (?:UMD )?Version\s*: *([0-9]+\.[0-9]+)")


def read(lines: Sequence[str]) -> Gpus | None:
    """None where the text says nothing about GPUs."""
    lines = [line for line in lines if len(line) < 500]
    text = "\n".join(lines)
    csv = read_csv(lines)
    views = [csv.cards, _listed(lines), _table(lines), _lspci(lines)]
    # Of several machines in one file, the oldest driver is the one that matters.
    versions, releases = _DRIVER.findall(text), map(Release.parse, _CUDA.findall(text))
    version = min(versions, key=_numbers, default="")
    driver = Driver.numbered(version) if version else csv.driver
    if version and (release := min(filter(None, releases), default=None)):
        driver = driver._replace(cuda=release)
    cards = _join(views) or _headerless(lines)
    return Gpus(cards, driver) if cards or version else None


def read_csv(lines: Sequence[str]) -> Gpus:
    cards, driver = [], Driver()
    header: list[str] = []
    for line in lines:
        cells = [cell.strip(' "\t') for cell in re.split(r"[,;\t]", line.strip())]
        titles = [cell.lower().replace(" ", "_") for cell in cells]
        if _COLUMNS.intersection(titles) and "--" not in line:
            header = titles
        elif header and len(cells) == len(header) and any(cells):
            row = dict(zip(header, cells, strict=True))
            if card := _csv_card(row):
                cards.append(card)
                if re.fullmatch(r"[0-9]+\.[0-9.]+", version := row.get("driver_version", "")):
                    driver = Driver.numbered(min(version, driver.version or version, key=_numbers))
        elif any(cells):
            header = []
    return Gpus(tuple(cards), driver)


def _csv_card(row: dict[str, str]) -> Card | None:
    name = row.get("name") or row.get("gpu_name") or ""
    pci = re.fullmatch(r"0x([0-9a-f]{4})10de", row.get("pci.device_id", ""), re.I)
    capability = _capability(row.get("compute_cap", ""))
    capability = capability or identify(name, int(pci[1], 16) if pci else None)
    if capability is None and not pci and not _HEADERLESS.match(name):
        return None  # a prompt or an error message after the rows
    uuid = row.get("uuid", "")
    return Card(
        name or f"sm_{capability.number if capability else '?'}",
        capability,
        uuid if uuid.startswith("GPU-") else "",
        row.get("pci.bus_id", ""),
    )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]{1,9}", version)]


def _capability(text: str) -> Capability | None:
    found = re.fullmatch(r"([2-9]|[1-9][0-9])\.([0-9])", text)
    return Capability(int(found[1]), int(found[2])) if found else None


def _listed(lines: Sequence[str]) -> tuple[Card, ...]:
    found = (_LISTED.search(line) or _QUERIED.match(line) for line in lines)
    return tuple(Card(row[1], identify(row[1])) for row in found if row)


def _table(lines: Sequence[str]) -> tuple[Card, ...]:
    rows = (_TABLE_ROW.search(line) for line in lines if "MLU" not in line)
    return tuple(Card(row[1], identify(row[1]), bus=row[2]) for row in rows if row)


def _lspci(lines: Sequence[str]) -> tuple[Card, ...]:
    cards = []
    for row in filter(None, map(_LSPCI.search, lines)):
        name = re.sub(r'^NVIDIA Corporation|\((?:rev|prog-if) .*|"', "", row[2]).strip()
        cards.append(Card(name, identify(name), bus=row[1]))
    return tuple(cards)


def _headerless(lines: Sequence[str]) -> tuple[Card, ...]:
    """--format=csv,noheader. With no header to vouch for the rows, one has to be beyond doubt."""
    cards, is_certain = [], False
    for line in lines:
        name, *cells = re.sub(r"^[0-9]+, ", "", line.strip()).split(", ")
        has_vendor = bool(_HEADERLESS.match(name))
        stated = next(filter(None, map(_capability, cells)), None)
        known = identify(name) if re.fullmatch(r"[A-Z][\w ()-]{1,60}", name) else None
        if has_vendor or known:
            cards.append(Card(name, stated or known))
            is_certain |= has_vendor + bool(stated) + bool(known) > 1
    return tuple(cards) if is_certain else ()


def _join(views: Sequence[tuple[Card, ...]]) -> tuple[Card, ...]:
    """Several commands in one file show the same cards; one may name what another cut short."""
    best = max(views, key=lambda view: (sum(bool(card.capability) for card in view), len(view)))
    known = {card.capability for card in best}
    cards = list(best)
    for view in views:
        cards += [card for card in view if card.capability and card.capability not in known]
        known |= {card.capability for card in view}
    for view in views:
        cards += [card for card in view if not card.capability][: max(len(view) - len(cards), 0)]
    return tuple(cards)
