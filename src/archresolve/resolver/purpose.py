"""Telling where the result of a build will run. Pure."""

from collections.abc import Mapping

from ..base.build import Build, Purpose, RunsOn
from ..cpu.model import Compiler
from ..cpu.request import CpuRequest
from ..machines.model import Fleet

_PACKAGERS = {
    "CIBUILDWHEEL": "cibuildwheel",
    "AUDITWHEEL_PLAT": "a manylinux image",
    "CONDA_BUILD": "conda-build",
    "RPM_BUILD_ROOT": "rpmbuild",
    "RPM_PACKAGE_NAME": "rpmbuild",
    "DEB_BUILD_ARCH": "dpkg-buildpackage",
}


def purpose_of(
    request: CpuRequest,
    build: Build,
    described: Fleet | None,
    named_cxx: Compiler | None,
    own_family: str,
    env: Mapping[str, str],
) -> Purpose:
    family = compiler_family(request, named_cxx) or _family_of_level(request, own_family)
    if described:
        cpu = next((machine.cpu for machine in described.machines if machine.cpu), None)
        return Purpose(RunsOn.DESCRIBED_MACHINES, cpu.family if cpu else family)
    if build.cross or (named_cxx and family not in (own_family, "i686")):
        return Purpose(RunsOn.CROSS_TARGET, family, "this is a cross build")
    for variable, packager in _PACKAGERS.items():
        if env.get(variable, "0") not in ("", "0"):
            return Purpose(RunsOn.PACKAGE_USERS, family, f"{variable} is set, as under {packager}")
    return Purpose(RunsOn.THIS_MACHINE, family)


def compiler_family(request: CpuRequest, compiler: Compiler | None) -> str:
    """What the compiler builds for with the user's flags. Empty if that is not known."""
    if "-m32" in request.machine_flags:
        return "i686"
    return compiler.family if compiler else ""


def _family_of_level(request: CpuRequest, own_family: str) -> str:
    named = [family.name for family in request.spec]
    return named[0] if named and own_family not in named else own_family
