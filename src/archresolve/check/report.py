"""The result of `check`, for people and as JSON data."""

from collections.abc import Iterator

from ..base.notes import printable, some
from .judge import Examined
from .verdict import Finding, Grade, Judged

_WORDS = {
    Grade.NOT_JUDGED: "not judged",
    Grade.NOTHING_FOUND: "nothing found",
    Grade.PROBABLY_FAILS: "probably fails",
    Grade.FAILS: "will fail",
}
_MOST_FILES = 12


def render(examined: Examined) -> str:
    files = sorted(examined.files, key=lambda file: (file.optional, -file.grade))
    lines = [f"{examined.name}: {_WORDS[examined.grade]}"]
    if len(files) == 1 and files[0].name == examined.name:
        return printable("\n".join([*lines, *_details(files[0], "  ")]))
    shown = [file for file in files if file.grade >= Grade.PROBABLY_FAILS or file.targets]
    for file in shown[:_MOST_FILES]:
        aside = " (not known to be loaded, so it does not count)" if file.optional else ""
        lines += [f"  {file.name}{aside}", *_details(file, "    ")]
    if len(shown) > _MOST_FILES:
        lines.append(f"  and {len(shown) - _MOST_FILES} more such files, which --json lists")
    for grade in (Grade.NOTHING_FOUND, Grade.NOT_JUDGED):
        if rest := [file for file in files if file not in shown and file.grade is grade]:
            why = some((f.message for file in rest for f in file.findings if not f.grade), 2)
            noun = "binary" if len(rest) == 1 else "binaries"
            lines.append(f"  {len(rest)} {noun}: {_WORDS[grade]}" + (f" ({why})" if why else ""))
    return printable("\n".join(lines if files else [*lines, "  it holds no compiled code"]))


def _details(file: Judged, indent: str) -> Iterator[str]:
    if file.targets:
        version = f" (PTX {file.ptx_version})" if file.ptx_version else ""
        yield f"{indent}device code: {' '.join(file.targets)}{version}"
    if file.relocatable_targets:
        yield f"{indent}relocatable device code: {' '.join(file.relocatable_targets)}"
    if file.targets and not any(finding.part == "gpu" for finding in file.findings):
        yield f"{indent}on a GPU: not judged: the target names none, or the file has no kernel"
    elif not file.findings:
        yield f"{indent}it has no device code, and no CPU was given"
    for finding in file.findings:
        grade = "" if finding.grade is Grade.NOTHING_FOUND else f"{_WORDS[finding.grade]}: "
        yield f"{indent}on {finding.target}: {grade}{finding.message}"
        if finding.fix:
            yield f"{indent}  fix: {finding.fix}"


def to_data(examined: Examined) -> dict[str, object]:
    files = [
        {
            "name": file.name,
            "verdict": str(file.grade),
            "counts": not file.optional,
            "targets": file.targets,
            "relocatable_targets": file.relocatable_targets,
            "ptx_version": file.ptx_version,
            "findings": [_finding_data(finding) for finding in file.findings],
        }
        for file in examined.files
    ]
    return {"name": examined.name, "verdict": str(examined.grade), "files": files}


def _finding_data(finding: Finding) -> dict[str, object]:
    fields = {name: value for name, value in finding._asdict().items() if name != "grade"}
    return {"verdict": str(finding.grade), **fields}
