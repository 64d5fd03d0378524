"""The fallback table: chips, PCI device IDs and model names, by compute capability.

Which chip an ID belongs to is from the PCI ID Project's list (2026.08.22). Audio functions, bridges
and switches are left out. The names cover NVIDIA's lists for the drivers 470, 535 and 595. A name
that was sold with several chips stands under each of them.
"""

_CHIPS = {
    20: "GF100 GF110",
    21: "GF104 GF106 GF108 GF114 GF116 GF117 GF119",
    30: "GK104 GK106 GK107",
    35: "GK110 GK180 GK208",
    37: "GK210",
    50: "GM107 GM108",
    52: "GM200 GM204 GM206",
    53: "GM20B",
    60: "GP100",
    61: "GP102 GP104 GP106 GP107 GP108",
    62: "GP10B",
    70: "GV100",
    72: "GV11B",
    75: "TU102 TU104 TU106 TU116 TU117",
    80: "GA100",
    86: "GA102 GA103 GA104 GA106 GA107",
    87: "GA10B",
    89: "AD102 AD103 AD104 AD106 AD107",
    90: "GH100",
    100: "GB100 GB102",
    103: "GB110 GB112",
    107: "GR100 GR102",
    110: "GB10B",
    120: "GB202 GB203 GB205 GB206 GB207",
    121: "GB20B",
}
CHIPS = {chip: number for number, chips in _CHIPS.items() for chip in chips.split()}

PCI_IDS = {
    20: """
        06c0 06c4 06ca-06cb 06cd 06d0-06d2 06d8-06da 06dc-06df 1080-1082 1084 1086-1089 108b
        108e 1091 1094 1096 109a-109b
    """,
    21: """
        0dc0 0dc4-0dc6 0dcd-0dce 0dd1-0dd3 0dd6 0dd8 0dda 0de0-0de5 0de7-0dfa 0dfc 0e22-0e24
        0e30-0e31 0e3a-0e3b 0f00-0f03 0f06 1040 1042 1045 1048-104d 1050-1052 1054-105b
        107c-107d 1140 1200-1203 1205-1208 1210-1213 1241 1243-1249 124b 124d 1251
    """,
    30: """
        0fc0-0fc2 0fc4-0fc6 0fc8-0fc9 0fcb-0fea 0fec-0ff3 0ff5-0fff 1180 1182-118f 1191
        1193-1195 1198-119a 119d-11a5 11a7-11aa 11ac 11af-11b1 11b4 11b6-11c8 11cb 11d0-11d3
        11e0-11e3 11e7 11fa 11fc 11ff
    """,
    35: """
        0fa0 0fa5 0fa7 1001 1003-1005 1007-1008 100a 100c 101e-1024 1026-102a 102e-102f 103a
        103c 103f 1280-128c 1290-1296 1298-129a 12a0 12ad-12b1 12b9-12ba 130b
    """,
    37: "102d",
    50: """
        1340-1341 1344 1346-1349 134b 134d-134f 137a-137b 137d 1380-1382 1389 1390-1393
        1398-139d 13b0-13b4 13b6 13b9-13bd 174d-174e 1789 179c
    """,
    52: """
        13ad-13ae 13be-13c4 13d7-13da 13e4 13e7 13f0-13f3 13f8-13fb 1401-1402 1404 1406-1407
        1427 1430-1431 1436 1613 1617-161a 1667 1676 17c2 17c8 17f0-17f1 17fd
    """,
    60: "15c2 15f0-15f1 15f7-15fc 15ff 1725 172e-172f",
    61: """
        1b00-1b02 1b04 1b06-1b07 1b30 1b38-1b39 1b70 1b78 1b80-1b84 1b87 1ba0-1ba2 1ba9-1baa
        1bad 1bb0-1bb1 1bb3-1bb9 1bbb 1bc7 1be0-1be1 1c00-1c04 1c06-1c07 1c09 1c20-1c23 1c2d
        1c30-1c31 1c35-1c36 1c60-1c62 1c70 1c81-1c83 1c8c-1c92 1c94 1c96 1ca7-1ca8 1caa
        1cb1-1cb3 1cb6 1cba-1cbd 1ccc-1ccd 1cfa-1cfb 1d01-1d02 1d10-1d13 1d16 1d33-1d34 1d52
        1d56
    """,
    70: "1d81 1d83-1d84 1db0-1db8 1dba 1dbd-1dbe 1dc1 1df0 1df2 1df4-1df6",
    75: """
        1e02-1e04 1e07 1e09 1e2d-1e2e 1e30 1e35-1e38 1e3c-1e3e 1e78 1e81-1e82 1e84 1e87 1e89
        1e90-1e91 1e93 1eab 1eae 1eb0-1eb1 1eb4-1eb6 1eb8-1eba 1ebe 1ec2 1ec7 1ed0-1ed1 1ed3
        1ef5 1f02-1f04 1f06-1f0b 1f10-1f12 1f14-1f15 1f2e 1f36 1f42 1f47 1f50-1f51 1f54-1f55
        1f76 1f81-1f83 1f91-1f92 1f94-1f99 1f9c-1f9d 1f9f-1fa1 1fae 1fb0-1fb2 1fb6-1fbc 1fbf
        1fd9 1fdd 1ff0 1ff2 1ff9 2182-2184 2186-2189 2191-2192 21ae 21bf 21c2-21c4 21d1
    """,
    80: "2080-2082 20b0-20b9 20bb 20bd-20c0 20c2 20f0-20f3 20f5-20f6 20fd-20ff",
    86: """
        2200 2203-2208 220a 220d 2216 222b 222f-2233 2235-2238 223f 2414 2420 2438 2460 2480
        2482-2484 2486-248a 248c-248e 249c-249d 249f-24a0 24a4 24ac-24ad 24af-24b1 24b6-24bb
        24bf-24c0 24c7-24c9 24dc-24dd 24df-24e0 24fa 2501 2503-2505 2507-2509 2520-2521 2523
        252f 2531 2544 2560-2561 2563 2571 2582-2584 25a0 25a2-25a7 25a9-25ad 25af-25b0 25b2
        25b5-25b6 25b8-25bd 25e0 25e2 25e5 25ec-25ed 25f9-25fb
    """,
    89: """
        2681 2684-2685 2689 26af 26b1-26b3 26b5 26b7-26bb 26f5 2702-2705 2709 2717 2730 2757
        2770 2782-2783 2785-2786 2788 27a0 27b0-27b2 27b6-27b8 27ba-27bb 27e0 27fa-27fb 2803
        2805 2808 2820 2822 2838 2860 2878 2882 28a0-28a1 28a3 28b0 28b8-28bb 28e0-28e1 28e3
        28f8
    """,
    90: """
        2302 230c 230e 2313 2321-2322 2324 2328-2329 232c 2330-2331 2335-233b 233d 2342-2343
        2345 2348 237e-237f 23b0 23f0
    """,
    100: "2900-2901 2909 2920 2924-2925 293d 2940-2941 297e 2980 29bb-29bc 29c0 29f1",
    103: "3180 3182 31a1 31c0 31c2-31c3 31fe 3200 3224 323e",
    107: "3000 3040 30c0",
    110: "2b00",
    120: """
        2b85 2b87 2b8c 2bb1-2bb5 2bb9 2bbc 2c02 2c05 2c18-2c19 2c2c 2c31 2c33-2c34 2c38-2c3a
        2c58-2c59 2c77 2c79 2d04-2d05 2d18-2d19 2d2c 2d30 2d39 2d58-2d59 2d79 2d83 2d98
        2db8-2db9 2dd8 2df9 2f04 2f06 2f18 2f38 2f58
    """,
    121: "2e03 2e06 2e12-2e13 2e2a",
}

MODELS = {
    20: """
        GTX 465, GTX 470, GTX 480, GTX 480M, GTX 560 Ti, GTX 560, GTX 570, GTX 580, GTX 590,
        Tesla C2050, Tesla C2070, Tesla C2075, Tesla M2070, Tesla M2075, Tesla M2090,
        Quadro 4000, Quadro 5000, Quadro 6000, Quadro 7000, Quadro 5000M, Quadro 5010M,
        Tesla C2050 / C2070, Tesla M2050, Tesla M2070-Q, Tesla S2050, Tesla T20 Processor,
        Tesla X2070, Tesla X2090
    """,
    21: """
        GT 420, GT 430, GT 440, GT 520, GT 530, GT 545, GT 610, GT 620, GT 625, GT 630, GT 640,
        GT 645, GT 705, GT 710, GT 730, GT 620M, GT 625M, GT 630M, GT 635M, GT 640M, GT 720M,
        GTS 450, GTX 460, GTX 550 Ti, GTX 555, GTX 560, GTX 560 Ti, GTX 670M, GTX 675M, 610M,
        710M, 810M, 820M, Quadro 600, Quadro 2000, NVS 310, NVS 315, 410M, 510, 605, 615, 705A,
        705M, 710A, 720A, 720M, 800A, 800M, 820A, GT 415M, GT 420M, GT 425M, GT 435M, GT 445M,
        GT 520M, GT 520MX, GT 525M, GT 540M, GT 550M, GT 555M, GT 710M, GT 720A, GT 820M,
        GTX 460M, GTX 470M, GTX 485M, GTX 560M, GTX 570M, GTX 580M, NVS 4200M, NVS 5200M,
        NVS 5400M, Quadro 500M, Quadro 1000M, Quadro 2000M, Quadro 3000M, Quadro 4000M
    """,
    30: """
        GT 630, GT 640, GT 720, GT 730, GT 740, GT 640M, GT 645M, GT 650M, GT 730M, GT 740M,
        GT 745M, GT 750M, GT 755M, GTX 645, GTX 650, GTX 650 Ti, GTX 660, GTX 660 Ti, GTX 670,
        GTX 680, GTX 690, GTX 760, GTX 760 Ti, GTX 770, GTX 660M, GTX 670MX, GTX 675MX,
        GTX 680M, GTX 680MX, GTX 760M, GTX 765M, GTX 770M, GTX 775M, GTX 780M, GTX 860M,
        GTX 870M, GTX 880M, 810M, 820M, Quadro 410, Quadro K420, Quadro K600, Quadro K2000,
        Quadro K2000D, Quadro K4000, Quadro K4200, Quadro K5000, Quadro K500M, Quadro K1000M,
        Quadro K1100M, Quadro K2000M, Quadro K2100M, Quadro K3000M, Quadro K3100M,
        Quadro K4000M, Quadro K4100M, Quadro K5000M, Quadro K5100M, NVS 510, GRID K1, GRID K2,
        GRID K340, GRID K520, Tesla K8, Tesla K10, 710A, GT 745A, GTX 760A
    """,
    32: "Jetson TK1",
    35: """
        GT 630, GT 635, GT 640, GT 710, GT 720, GT 730, GT 720M, GT 730M, GT 735M, GT 740M,
        710M, 825M, 910M, 920M, GTX 780, GTX 780 Ti, GTX TITAN, GTX TITAN Black, GTX TITAN Z,
        Quadro K510M, Quadro K610M, Quadro K5200, Quadro K6000, Tesla K20, Tesla K20c,
        Tesla K20m, Tesla K20s, Tesla K20X, Tesla K20Xm, Tesla K40, Tesla K40c, Tesla K40d,
        Tesla K40m, Tesla K40s, Tesla K40st, Tesla K40t, 710A, 805A, 810A, 920A, GT 730A,
        GT 740A
    """,
    37: "Tesla K80",
    50: """
        GTX 745, GTX 750, GTX 750 Ti, GTX 850M, GTX 860M, GTX 950M, GTX 960M, 830M, 840M,
        845M, 920MX, 930M, 930MX, 940M, 940MX, 945M, MX110, MX130, Quadro K620,
        Quadro K620M, Quadro K1200, Quadro K2200, Quadro K2200M, Quadro M500M, Quadro M520,
        Quadro M600M, Quadro M620, Quadro M1000M, Quadro M1200, Quadro M2000M, NVS 810,
        Tesla M10, 830A, 840A, 930A, 940A, 945A, GTX 850A, GTX 950A, GTX 960A, N15M-Q3,
        EIZO Quadro MED-XN50LP
    """,
    52: """
        GTX 950, GTX 960, GTX 970, GTX 980, GTX 980 Ti, GTX 965M, GTX 970M, GTX 980M,
        GTX TITAN X, TITAN X,
        Quadro M2000, Quadro M2200, Quadro M3000M, Quadro M4000, Quadro M4000M,
        Quadro M5000, Quadro M5000M, Quadro M5500, Quadro M6000, Tesla M4, Tesla M6,
        Tesla M40, Tesla M60, Quadro M3000 SE, EIZO Quadro MED-XN70, EIZO Quadro MED-XN90
    """,
    53: "Jetson Nano, Jetson TX1, Tegra X1",
    60: "Tesla P100",
    61: """
        GT 1010, GT 1030, GTX 1050, GTX 1050 Ti, GTX 1060, GTX 1070, GTX 1070 Ti, GTX 1080,
        GTX 1080 Ti, TITAN X, TITAN X Pascal,
        TITAN Xp, MX150, MX230, MX250, MX330, MX350, P102-100,
        P104-100, P104-101, P106-090, P106-100, Quadro P400, Quadro P500, Quadro P520,
        Quadro P600, Quadro P620, Quadro P1000, Quadro P2000, Quadro P2200, Quadro P3000,
        Quadro P3200, Quadro P4000, Quadro P4200, Quadro P5000, Quadro P5200, Quadro P6000,
        Tesla P4, Tesla P6, Tesla P10, Tesla P40, Matrox D-Series D1450,
        Matrox D-Series D1480, EIZO Quadro MED-XN31LP, EIZO Quadro MED-XN51LP,
        EIZO Quadro MED-XN71, EIZO Quadro MED-XN72, EIZO Quadro MED-XN91
    """,
    62: "Jetson TX2, Jetson TX2i, Tegra X2",
    70: "Tesla V100, Tesla V100S, Tesla PG500-216, Tesla PG503-216, TITAN V, CMP 100-210",
    72: "Jetson Xavier",
    75: """
        GTX 1630, GTX 1650, GTX 1650 Ti, GTX 1650 SUPER, GTX 1660, GTX 1660 Ti,
        GTX 1660 SUPER, RTX 2060, RTX 2060 SUPER, RTX 2070, RTX 2070 SUPER, RTX 2080,
        RTX 2080 SUPER, RTX 2080 Ti, TITAN RTX, MX450, MX550, Quadro RTX 3000,
        Quadro RTX 4000, Quadro RTX 5000, Quadro RTX 6000, Quadro RTX 8000, Quadro T400,
        Quadro T400E, Quadro T500, Quadro T550, Quadro T600, Quadro T1000, Quadro T1200,
        Quadro T2000, Tesla T4, Tesla T4G, Tesla T10, Tesla T40, CMP 30HX, CMP 40HX,
        CMP 50HX, DGX Display, Matrox D-Series D2450, Matrox D-Series D2480,
        EIZO Quadro MED-XN92
    """,
    80: """
        A30, A30X, A100, A100X, A800, AX800, PG506-232, PG506-242, PG506-243, PG509-210,
        CMP 170HX
    """,
    86: """
        RTX 2050, RTX 3050, RTX 3050 Ti, RTX 3060, RTX 3060 Ti, RTX 3070, RTX 3070 Ti,
        RTX 3080, RTX 3080 Ti, RTX 3090, RTX 3090 Ti, RTX A400, RTX A500, RTX A1000,
        RTX A2000, RTX A3000, RTX A4000, RTX A4000H, RTX A4500, RTX A5000, RTX A5500,
        RTX A6000, A2, A10, A10G, A10M, A16, A40, MX570, MX570 A, CMP 70HX, CMP 90HX
    """,
    87: "Jetson Orin",
    89: """
        RTX 3050 A, RTX 4050, RTX 4060, RTX 4060 Ti, RTX 4070, RTX 4070 SUPER, RTX 4070 Ti,
        RTX 4070 Ti SUPER, RTX 4080, RTX 4080 SUPER, RTX 4090, RTX 500 Ada, RTX 1000 Ada,
        RTX 2000 Ada, RTX 2000E Ada, RTX 3000 Ada, RTX 3500 Ada, RTX 4000 Ada, RTX 4500 Ada,
        RTX 5000 Ada, RTX 5880 Ada, RTX 6000 Ada, L2, L4, L16, L20, L30, L40, L40G, L40S
    """,
    90: "H20, H20B, H100, H200, H800, GH200",
    100: "B100, B200, GB200, DRIVE P2021",
    103: "B300, GB300",
    110: "Jetson Thor, Jetson T4000, Jetson T5000",
    120: """
        RTX 5050, RTX 5060, RTX 5060 Ti, RTX 5070, RTX 5070 Ti, RTX 5080, RTX 5090,
        RTX 6000D, RTX PRO 500 Blackwell, RTX PRO 1000 Blackwell, RTX PRO 2000 Blackwell,
        RTX PRO 3000 Blackwell, RTX PRO 4000 Blackwell, RTX PRO 4500 Blackwell,
        RTX PRO 5000 Blackwell, RTX PRO 6000 Blackwell, RTX PRO 6000D Blackwell
    """,
    121: "GB10, DGX Spark, RTX Spark N1X",
}

# The number in a Jetson's device tree: nvidia,tegra234.
TEGRA_SOCS = {124: 32, 210: 53, 186: 62, 194: 72, 234: 87, 264: 110}
