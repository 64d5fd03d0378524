import json
import re

import pytest
from support import tools

from archresolve.base.notes import InputError
from archresolve.cuda.card_table import CHIPS, MODELS
from archresolve.cuda.cards import capability_of_pci, identify, parse_card

NAMES = {
    "3.7": ["Tesla K80"],
    "5.0": ["GeForce MX130", "Quadro K620"],
    "5.3": ["NVIDIA Jetson Nano Developer Kit"],
    "6.1": [
        "Tesla P40",
        "p40",
        "GTX1080Ti",
        "NVIDIA TITAN Xp",
        "NVIDIA TITAN X (Pascal)",
        "GP104 [GeForce GTX 1080]",
    ],
    "7.0": ["Tesla V100S-PCIE-32GB", "GRID V100DX-16Q", "Tesla PG503-216"],
    "7.2": ["Jetson AGX Xavier"],
    "7.5": ["GRID T4-2B", "Quadro RTX 6000", "NVIDIA GeForce GTX 1660 SUPER", "2080ti", "1660s"],
    "8.0": ["A800", "NVIDIA A100-PG509-200", "NVIDIA A100-SXM4-40GB MIG 1g.5gb", "NVIDIA A30"],
    "8.6": ["rtx 3060 laptop", "NVIDIA RTX A6000", "NVIDIA A10G", "RTX 2050", "NVIDIA A40-48Q"],
    "8.7": ["Orin (nvgpu)", "Jetson Orin Nano"],
    "8.9": ["4090", "NVIDIA GeForce RTX 4090 D", "NVIDIA RTX 6000 Ada Generation", "L40S", "sm_89"],
    "9.0": ["H20", "NVIDIA H100 80GB HBM3", "NVIDIA GH200 480GB", "NVIDIA H200 NVL"],
    "10.0": ["NVIDIA B200"],
    "12.0": ["RTX 5090", "NVIDIA RTX PRO 6000 Blackwell Server Edition"],
    "12.1": ["NVIDIA GB10"],
}


# Cut by nvidia-smi, inside a maker's brand, or a vGPU profile.
MORE = {
    "3.5": ["ASUS GeForce GTX TITAN Black 6GB"],
    "5.0": ["GTX 750 Ti", "GRID M10-1B4"],
    "6.1": ["GeForce GTX 108...", "TITAN X (Pas...", "EVGA GTX 1080 Ti Black Edition", "P102-100"],
    "6.2": ["Jetson TX2i"],
    "7.0": ["Tesla V100-SXM2...", "Tesla V100S-PCI...", "VOLTA70"],
    "7.5": ["GRID RTX6000-12Q", "GeForce RTX 208...", "Quadro RTX 4000 ...", "GRID RTX T10-4"],
    "8.0": ["NVIDIA A800 40GB Active", "PG509-210", "NVIDIA A100-SXM...", "GRID A100D-1-10CME"],
    "8.6": [
        "A10-24",
        "NVIDIA GeForce RTX 3050 T...",
        "Gigabyte RTX 3070 Gaming OC PRO",
        "cc86",
        "RTX 3090 OC",
        "EVGA GeForce RTX 3090 FTW3 Ultra Gaming, 24G-P5-3987-KR",
    ],
    "8.7": ["NVIDIA Jetson Orin NX 16GB", "jetson-orin-nano-devkit-super", "IGX Orin"],
    "8.9": ["NVIDIA RTX 4000 SFF Ad...", "ASUS TUF-RTX4090-O24G-GAMING", "七彩虹RTX 4060 Ti 战斧"],
    "9.0": ["PNY NVIDIA H100 80GB 5120-Bit"],
    "10.3": ["NVIDIA B300 SXM6 AC"],
    "11.0": ["NVIDIA Jetson AGX Thor Developer Kit"],
    "12.0": [
        "NVIDIA RTX PRO 6000 Blac...",
        "PNY RTX 6000 Pro",
        "NVIDIA RTX Pro 6000 Blackwell DC-1-12Q",
    ],
}


@pytest.mark.parametrize(
    ("number", "name"), [(k, n) for names in (NAMES, MORE) for k in names for n in names[k]]
)
def test_names_as_drivers_and_people_write_them(number, name):
    assert str(parse_card(name).capability) == number


@pytest.mark.parametrize(
    ("name", "numbers"), [("RTX 6000", "7.5 8.9"), ("GT 730", "2.1 3.5"), ("Titan X", "5.2 6.1")]
)
def test_a_name_that_spans_generations_is_refused_with_the_candidates(name, numbers):
    said = tools.archresolve("gpu", name, status=2).stderr
    assert all(f"({number})" in said for number in numbers.split())


@pytest.mark.parametrize(
    "name", ["RTX 4095", "NVIDIA Graphics Device", "NVIDIA GeForce ...", "Ti", "MSI Radeon RX 580"]
)
def test_an_unknown_name_is_never_guessed(name):
    with pytest.raises(InputError, match="unknown-gpu"):
        parse_card(name)


@pytest.mark.parametrize(
    "name", ["NVIDIA GeForce RTX 3050 ...", "NVIDIA A10...", "GeForce GTX TIT..."]
)
def test_a_cut_name_of_several_generations_is_refused(name):
    with pytest.raises(InputError, match="ambiguous-gpu"):
        parse_card(name)


def test_no_cut_of_a_name_is_misread():
    answers = set()
    for number, models in MODELS.items():
        for name in (" ".join(model.split()) for model in models.split(",")[::7]):
            for end in range(len(name) - 1, 3, -3):
                answers.add(answer := identify(f"NVIDIA {name[:end]}..."))
                assert answer in (None, divmod(number, 10)), name[:end]
    assert len(answers) > 5  # refusing every cut would pass too


@pytest.mark.parametrize(
    ("name", "offered"), [("RTX 6090", ""), ("B40", ""), ("RTX 5001", ""), ("RXT 3090", "RTX 3090")]
)
def test_a_suggestion_is_of_the_same_generation(name, offered):
    with pytest.raises(InputError) as raised:
        parse_card(name)
    assert "".join(re.findall(r"did you mean (.*?)\?", str(raised.value))) == offered


def test_no_name_in_the_table_is_unreachable_or_misread():
    for number, models in MODELS.items():
        for name in (" ".join(model.split()) for model in models.split(",")):
            try:
                assert parse_card(name).capability.number == number, name
            except InputError as error:
                assert error.code == "ambiguous-gpu", name


def test_every_recorded_gpu_id_has_its_chips_capability():
    text = tools.recorded("pci-nvidia.ids").read_text()
    rows = re.findall(r"^\t([0-9a-f]{4})  (([A-Z]{2}\d\d[\dB]).*)", text, re.M)
    gpus = [
        r for r in rows if r[2] in CHIPS and not re.search("Audio|USB|ridge|Switch|Faber", r[1])
    ]
    assert len(gpus) > 700
    for device, name, chip in gpus:
        assert capability_of_pci(int(device, 16)).number == CHIPS[chip] == identify(name).number


def test_the_gpu_command_answers_which_number_and_which_cuda():
    assert "CUDA 8.0 to 12.9" in tools.archresolve("gpu", "Tesla", "P40").stdout
    facts = json.loads(tools.archresolve("gpu", "H100", "--json").stdout)
    assert (facts["sm"], facts["first_toolkit"], facts["last_toolkit"]) == (90, "11.8", None)
    assert "wgmma" in facts["features"]


@pytest.mark.parametrize(
    "name",
    ["Jetson AGX Orin, RTX 4090", "RTX 4090 and Jetson Thor", "GA102 AD102", "H100 or GV100"],
)
def test_two_cards_in_one_name_are_refused(name):
    assert "[ambiguous-gpu]" in tools.archresolve("gpu", name, status=2).stderr


def test_a_toolkits_version_is_not_taken_for_a_card():
    assert "--nvcc 11.8" in tools.archresolve("gpu", "11.8", status=2).stderr
    assert "sm_120" in tools.archresolve("gpu", "12.0").stdout
