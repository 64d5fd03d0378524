"""AMD's chips, PCI device IDs and model names, by gfx target.

The IDs are from the PCI ID Project's list (2026.08.22), and the targets from ROCm's and LLVM's.
A model stands without its suffix, such as XT, unless that makes it another chip.
One that is sold with two chips stands under both.
"""

from typing import NamedTuple


class Chip(NamedTuple):
    codenames: str  # as lspci prints them, with commas
    pci_ids: str
    models: str


# fmt: off
CHIPS = {
    "gfx803": Chip("Fiji, Ellesmere, Baffin, Lexa", "67c4 67c7 67df 67ef 67ff 699f 6fdf 7300",
                   "rx460 rx470 rx480 rx550 rx560 rx570 rx580 rx590 wx7100 mi6 mi8"),
    "gfx900": Chip("Vega 10", "6860 6861 6863 6864 6867 6868 686c 687f",
                   "vega56 vega64 provega56 provega64 wx8200 wx9100 v340 mi25"),
    "gfx902": Chip("Raven Ridge", "15dd", "vega10graphics vega11"),
    "gfx904": Chip("Vega 12", "69a1 69a2 69a3 69af", "provega16 provega20"),
    "gfx906": Chip("Vega 20", "66a0 66a1 66a2 66a3 66a7 66af", "vii provii mi50 mi60"),
    "gfx908": Chip("Arcturus", "7388 738c 738e", "mi100"),
    "gfx90a": Chip("Aldebaran", "7408 740c 740f", "mi200 mi210 mi250"),
    "gfx90c": Chip("Renoir, Lucienne, Cezanne, Barcelo", "15e7 1636 1638 164c", ""),
    "gfx942": Chip("", "74a0 74a1 74a2 74a5 74a9 74b5 74b9 74bd", "mi300 mi308 mi325"),
    "gfx950": Chip("", "75a0 75a3 75a8", "mi350 mi355"),
    "gfx1010": Chip("Navi 10", "7310 7312 7319 731b 731f", "rx5600 rx5700 pro5700 w5700"),
    "gfx1011": Chip("Navi 12", "7360 7362", "pro5600m v520 v540"),
    "gfx1012": Chip("Navi 14", "7340 7341 7347 734f", "rx5300 rx5500 pro5300 pro5500 w5500"),
    "gfx1030": Chip("Navi 21", "73a1 73a2 73a3 73a5 73ab 73ae 73af 73bf",
                    "rx6800 rx6900 rx6950 w6800 w6900 v620"),
    "gfx1031": Chip("Navi 22", "73c3 73ce 73df", "rx6700 rx6750 rx6800m rx6850"),
    "gfx1032": Chip("Navi 23", "73e0 73e1 73e3 73ef 73ff", "rx6600 rx6650 rx6700s rx6800s w6600"),
    "gfx1033": Chip("VanGogh, Sephiroth", "1435 163f", ""),
    "gfx1034": Chip("Navi 24", "7421 7422 7423 7424 743f",
                    "rx6300 rx6400 rx6450 rx6500 rx6550 w6300 w6400 w6500"),
    "gfx1035": Chip("Rembrandt", "164d 1681", "660m 680m"),
    "gfx1036": Chip("Raphael, Granite Ridge", "13c0 164e", "610m"),
    "gfx1100": Chip("Navi 31", "7448 7449 744a 744b 744c 745e", "rx7900 w7800 w7900"),
    "gfx1101": Chip("Navi 32", "7460 7461 7470 747e", "rx7700 rx7800 w7700 v710"),
    "gfx1102": Chip("Navi 33", "73f0 7480 7481 7483 7487 7489 748b 7499 749f",
                    "rx7400 rx7600 rx7650 rx7700s w7400 w7500 w7600"),
    "gfx1103": Chip("Phoenix, HawkPoint", "15bf 15c8 164f 1900 1901", "740m 760m 780m"),
    "gfx1150": Chip("", "150e", "880m 890m"),
    "gfx1151": Chip("Strix Halo", "1586", "8040s 8050s 8060s max380 max385 max390 max395"),
    "gfx1152": Chip("", "1114", "840m 860m"),
    "gfx1153": Chip("Krackan2", "1902", "820m 840m"),
    "gfx1200": Chip("Navi 44", "7590", "rx9050 rx9060"),
    "gfx1201": Chip("Navi 48", "7550 7551", "rx9070 r9700"),
    "gfx1250": Chip("", "", "mi450"),
}
# fmt: on

# What ROCm 7 supports, on Linux or on Windows.
PORTABLE = (
    "gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1103 "
    "gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201"
)
