"""Matching a card's name, as drivers, shops and people write it, with the table's models."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.notes import nearest
from .card_table import MODELS
from .targets import Capability

Matches = dict[str, Capability]  # by the model's name in the table

_SERIES = {"rtx", "gtx", "gts", "gt", "quadro", "nvs", "ada", "pro", "blackwell", "cmp", "jetson"}
_VARIANTS = {"ti", "super", "a"}  # these make another model, which may be another chip
_JETSON_CHIPS = {"orin", "xavier", "thor"}  # every board with one of these has the same GPU
_PACKAGING = re.compile(
    r"""\(.*?\) | \bmig\b.* | \b\d+\s?gb?(?:-h)?\b | \bmax-?q\b | \brev\.?\s?\w+
    | \blite\ hash\ rate | (?<=\d)-pg\d+-\d+
    | \b(?:nvidia|corporation|geforce|tesla|grid|hgx|dgxs?|laptop|mobile|notebook|gpu|with|design
      |generation|edition|workstation|server|embedded|oem|mac|refresh|lhr|sff|boost|se|le|d|v2
      |sxm\d?|pcie?|nvl\d*|fhhl|cnx|ls|n|hbm\d?e?|3e|gddr\dx?|vgpu|agx|nx|developer|kit|devkit
      |engineering|reference|sample|tegra|industrial|active|ac|lc|dc|collectors|jhh|special)\b""",
    re.VERBOSE,
)
# A slice of a card: A10-24, A100-1-5CME, T4-1B4.
_VGPU_PROFILE = r"-(?:\d-)?\d{1,3}(?:[abcq]|b4|cme)?\b.*"
_MAKERS = (
    r"\b(?:asus|rog|tuf|msi|gigabyte|aorus|evga|zotac|pny|palit|gainward|inno3d|galax|kfa2|colorful"
    r"|igame|leadtek|manli|yeston|maxsun|elsa|dell|hpe?|lenovo|supermicro|founders"
    r"|fe|oc|gaming)\b"
    r"|[\u4e00-\u9fff]"
)


class _Name(NamedTuple):
    model: str
    series: frozenset[str]
    variants: frozenset[str]


def is_another_makers(name: str) -> bool:
    return bool(re.search(r"\b(amd|radeon|rx ?\d\w*|mi\d+x?|arc|intel)\b", name, re.I))


def is_cut(name: str) -> bool:
    return "..." in name or "…" in name


def matches(name: str) -> Matches:
    """Every model that the name may stand for."""
    text = name.lower()
    if is_another_makers(text):
        return {}
    if is_cut(text):
        return _completions(re.split(r"\.\.\.|…", text)[0])
    found = _whole(text) or _whole(_card_of_vgpu(text))
    if not found and re.search(_MAKERS, text):
        plain = _without_brand(text)
        return _whole(plain) or _whole(plain.replace("pro", ""))  # as in "Gaming OC Pro"
    return found


def near_miss(name: str) -> str | None:
    """A model that the name may be a misspelling of, if that cannot mislead about its SM."""
    number = _number_in(name)
    alike = {text: sm for text, sm in _listed() if _number_in(text) == number}
    if not alike and re.search(r"\d{4}", number):  # the 40 of RTX 4090 tells its generation
        alike = {text: sm for text, sm in _listed() if _number_in(text)[:-2] == number[:-2]}
    return nearest(name, alike, 0.7) if number and len(set(alike.values())) == 1 else None


def _number_in(name: str) -> str:
    """With its letter: 4090, or a100."""
    number = re.search(r"(?:\b[a-z]{1,2})?\d+", _spaced(name.lower()))
    return number[0] if number else ""


def _whole(text: str) -> Matches:
    asked = _parse(text)
    if asked is None:
        return {}
    # vGPU profiles mark the board after the model: V100DX, A100D, H100XM, RTX6000P.
    unmarked = re.sub(r"(?<=\d)(?:dx|x[lms]?|[bcdlp])$", "", asked.model)
    fitting: Matches = {}
    exact: Matches = {}
    for name, listed, number in _models(asked.model) or _models(unmarked):
        if asked.series <= name.series and asked.variants == name.variants:
            kept = exact if asked.series == name.series else fitting
            kept[f"{listed} ({Capability.of(number)})"] = Capability.of(number)
    return exact or fitting


def _card_of_vgpu(text: str) -> str:
    text = re.sub(r"\bgrid rtx(?=[68]000)", "quadro rtx", text)
    text = re.sub(r"\b[gr]tx (?=[ptv]\d)", "", text)  # for cloud gaming: GRID RTX T10-4
    return re.sub(r"(\d.*?)" + _VGPU_PROFILE, r"\1", text)


def _without_brand(text: str) -> str:
    """Shops add words without end, so only those that can tell cards apart are kept."""
    text = _spaced(re.sub(r"[^ -~]|\d+[ -]bit|\b\d+g-p\d\S*", " ", text))  # bus width, part number
    known = {word for listed, _ in _listed() for word in _spaced(listed.lower()).split()}
    words = re.findall(r"[a-z0-9]+", _PACKAGING.sub(" ", text))
    return " ".join(word for word in words if word in known or re.search(r"\d{3}", word))


def _completions(start: str) -> Matches:
    """The models whose names begin so, or else the one whose packaging was cut."""
    beginning = _plain(start)
    if not beginning.strip():
        return {}
    found = {}
    for listed, number in _listed():
        # Drivers leave the series out of these.
        spellings = (listed, re.sub(r"^Quadro (?=T)", "", listed))
        if any(f"{_plain(spelling)} ".startswith(beginning) for spelling in spellings):
            found[f"{listed} ({Capability.of(number)})"] = Capability.of(number)
    whole_words = re.split(r"[ -]", start)[:-1]
    while whole_words and not found:
        found = _whole(" ".join(whole_words))
        whole_words.pop()
    return found


def _plain(text: str) -> str:
    text = re.sub(r"\b(?:nvidia|geforce|tesla|grid|sff) ", "", text.lower())
    return re.sub(r"[^a-z0-9]+", " ", text).lstrip()


def _spaced(text: str) -> str:
    text = re.sub(r"\((pascal|ada|blackwell)\)", r" \1", text.replace("_", " "))
    text = re.sub(r"\b(rtx|gtx|gts|gt|nvs|pro)(?=a?\d|pro)", r"\1 ", text)
    text = re.sub(r"\b(1660|20[678]0|40[78]0)s\b", r"\1 super", text)
    text = re.sub(r"(?<=\d)(ti|super|ada)\b", r" \1", text)
    return re.sub(r"\b(mx|titan) (?=\d|[xvz]|black)", r"\1", text)


def _parse(text: str) -> _Name | None:
    words = set(re.findall(r"[^\W_]+", _PACKAGING.sub(" ", _spaced(text))))
    words = words & _JETSON_CHIPS or words
    model = words - _SERIES - _VARIANTS
    if not model:
        return None
    return _Name(" ".join(sorted(model)), frozenset(words & _SERIES), frozenset(words & _VARIANTS))


def _listed() -> Iterator[tuple[str, int]]:
    for number, models in MODELS.items():
        for model in models.split(","):
            yield " ".join(model.split()), number


@functools.cache
def _models(model: str) -> list[tuple[_Name, str, int]]:
    """The table's entries for that model. Only those that could match are parsed."""
    piece = max(re.findall(r"[0-9]+|[a-z]+", model), key=len, default=model)
    parsed = (
        (_parse(text.lower()), text, number)
        for text, number in _listed()
        if piece in text.lower().replace(" ", "")
    )
    return [(name, text, number) for name, text, number in parsed if name and name.model == model]
