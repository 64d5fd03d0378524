"""What only a real driver can show."""

import json

import pytest
from support import tools

from archresolve.base.system import System
from archresolve.cuda.detect import METHODS

pytestmark = pytest.mark.gpu

LAUNCH = """
#include <cstdio>
__global__ void kernel() {}
int main() { kernel<<<1, 1>>>(); std::printf("%d", cudaGetLastError()); }
"""


@pytest.mark.parametrize("route", METHODS)
def test_each_route_alone_agrees_with_nvidia_smi(route):
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    found = [str(card.capability) for card in METHODS[route](System()).cards]
    print(route, found)
    assert sorted(found) == sorted(tools.run(*query).stdout.split())


def test_doctor_runs_its_kernel():
    assert "compiles, links and runs as sm_" in tools.archresolve("doctor").stdout


@pytest.mark.parametrize("linking", [[], ["-rdc=true"]])
@pytest.mark.parametrize(
    "code",
    [
        "sm_80",
        "[sm_80,compute_80]",
        "compute_75",
        "sm_90",
        "sm_90a",
        "[sm_100,compute_100]",
        "sm_120",
    ],
)
def test_check_foretells_what_the_card_does(tmp_path, code, linking):
    (tmp_path / "launch.cu").write_text(LAUNCH)
    number = code.strip("[]").rpartition("_")[2]
    tools.run("nvcc", f"-gencode=arch=compute_{number},code={code}", *linking, "launch.cu")
    runs = tools.run("./a.out").stdout == "0"
    (tmp_path / "smi.txt").write_text(
        tools.run("nvidia-smi").stdout + tools.run("nvidia-smi", "-L").stdout
    )
    said = tools.archresolve(
        "check", "a.out", "--machine", "smi.txt", "--json", status=0 if runs else 1
    ).stdout
    assert json.loads(said)["inputs"][0]["files"][0]["findings"][0]["part"] == "gpu"
