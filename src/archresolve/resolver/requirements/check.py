"""Checking the requirements. Every one that is unmet is reported at once."""

import os
from collections.abc import Sequence

from ...base.headers import version_in
from ...base.notes import Note, ResolveError, error, some, warning
from ...cuda.toolkit import Toolkit
from ...mlu import toolkit as neuware
from ...settings.values import SettingValue
from ..survey import Survey
from .components import COMPONENTS, Component
from .parse import Requirement, parse_requirement
from .paths import SearchPaths

_WELL_KNOWN_HEADERS = {
    ("Eigen/", "unsupported/Eigen/"): ("eigen", "libeigen3-dev"),
    ("boost/",): ("libboost-headers", "libboost-dev"),
    ("pybind11/",): ("pybind11", "pybind11-dev"),
    ("cutlass/", "cute/"): ("cutlass", "libcutlass-dev"),
}


def check_all(
    required: Sequence[SettingValue], survey: Survey, toolkit: Toolkit | None
) -> list[Note]:
    """Raises if any is unmet. The notes are for those that cannot be checked from here."""
    requirements = {given.parse(parse_requirement): given for given in reversed(required)}
    checker = _Checker(survey, toolkit)
    found = (checker.check(*entry) for entry in reversed(requirements.items()))
    notes = [note for note in found if note]
    if unmet := [note for note in notes if note.severity == "error"]:
        raise ResolveError(*unmet)
    return notes


class _Checker:
    def __init__(self, survey: Survey, toolkit: Toolkit | None) -> None:
        self._survey, self._toolkit = survey, toolkit
        self._neuware = neuware.find(survey.system)
        self._paths = SearchPaths(survey, toolkit, self._neuware)

    def check(self, wanted: Requirement, given: SettingValue) -> Note | None:
        if wanted.name.endswith("-driver"):
            return self._driver(wanted, given)
        if wanted.name == "header":
            lack = self._header(wanted.detail)
        elif wanted.name in COMPONENTS:
            lack = self._component(COMPONENTS[wanted.name], wanted)
        else:
            lack = self._cuda(wanted) if wanted.name == "cuda" else self._cntoolkit(wanted)
        return _unmet(given, *lack) if lack else None

    def _driver(self, wanted: Requirement, given: SettingValue) -> Note | None:
        survey = self._survey
        if wanted.name == "mlu-driver":
            versions, present = [mlus.driver for mlus in survey.mlus], bool(survey.mlus)
        else:
            machines = survey.gpus[0]
            versions = [gpus.driver.version for gpus in machines]
            present = any(gpus.cards for gpus in machines)
        versions = [v for v in dict.fromkeys(versions) if v[:1].isdecimal()]
        where = "on the target machines" if survey.described else "on this machine"
        fix = f"install a driver that is {wanted.detail or 'current'} on the host, then reboot"
        if old := [version for version in versions if not wanted.accepts(version)]:
            return _unmet(given, f"found driver {some(old)} {where}", fix)
        if versions:
            return None
        if present and not survey.described:
            return _unmet(given, f"found a card but no loaded driver {where}", fix)
        # A container or a login node has no driver, and that says nothing about where it will run.
        message = f"{given} cannot be checked: no driver is known {where}"
        return warning("requirement-unchecked", message, "pass --machine FILE for the target")

    def _cuda(self, wanted: Requirement) -> tuple[str, str] | None:
        toolkit, toolkits = self._toolkit, self._survey.toolkits
        if toolkit and wanted.accepts(toolkit.version):
            return None
        other = next((t for t in toolkits.installed() if wanted.accepts(t.version)), None)
        fix = f"`conda install -c conda-forge cuda-nvcc 'cuda-version{wanted.detail}'`"
        if other:
            fix = f"{other} is installed: {toolkits.how_to_use(other)}"
        found = (
            f"found {toolkit} at {toolkit.compiler or toolkit.origin}"
            if toolkit
            else "found no nvcc"
        )
        return found, fix

    def _cntoolkit(self, wanted: Requirement) -> tuple[str, str] | None:
        found = self._neuware
        fix = f"install Cambricon's cntoolkit{wanted.detail}, and set NEUWARE_HOME to its folder"
        if found is None:
            return "found no Neuware in NEUWARE_HOME, beside cncc or in /usr/local/neuware", fix
        return _mismatch(wanted, found.version, os.path.join(found.root, "version.txt"), fix)

    def _component(self, component: Component, wanted: Requirement) -> tuple[str, str] | None:
        fix = component.how_to_install(self._toolkit.release if self._toolkit else None)
        header = self._paths.header(component.header, of_component=True)
        library = self._paths.library(component.library) if component.library else "none needed"
        if header is None:
            beside = f", though {library} is there" if library and component.library else ""
            return f"found no {component.header} in {some(self._paths.includes, 3)}{beside}", fix
        if library is None:
            places = some(self._paths.libraries, 3)
            return f"found {header}, but no lib{component.library} in {places}", fix
        source = os.path.join(os.path.dirname(header), component.version_header or component.header)
        text = self._survey.system.read(source) or self._survey.system.read(header) or ""
        version = version_in(text, component.macros) if component.macros else ""
        if not component.macros and self._toolkit:  # these are numbered with the toolkit
            version = self._toolkit.version
        return _mismatch(wanted, version, header, fix)

    def _header(self, path: str) -> tuple[str, str] | None:
        if self._paths.header(path, of_component=False):
            return None
        fix = "install the package that has it, and add its include folder to CPATH"
        for starts, (conda, apt) in _WELL_KNOWN_HEADERS.items():
            if path.startswith(starts):
                fix = f"`apt install {apt}` or `conda install -c conda-forge {conda}`"
                fix += ", and add its include folder to CPATH"
        if folder := self._paths.header_off_the_path(path):
            fix = f"it is in {folder}, which is not searched: export CPATH={folder}:$CPATH"
        return f"found no {path} in {some(self._paths.includes, 3)}", fix


def _mismatch(wanted: Requirement, version: str, where: str, fix: str) -> tuple[str, str] | None:
    if not wanted.detail or (version and wanted.accepts(version)):
        return None
    return f"found {f'version {version}' if version else 'no version'} in {where}", fix


def _unmet(given: SettingValue, found: str, fix: str) -> Note:
    return error("requirement-unmet", f"the build requires {given}\n{found}", fix)
