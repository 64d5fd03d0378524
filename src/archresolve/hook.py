"""The scikit-build-core provider. Every build in its environment runs it, so it opts out fast."""


def config(*, state: str) -> dict[str, object]:
    """Applies the answer to a project that has a [tool.archresolve] table."""
    try:
        with open("pyproject.toml", "rb") as file:
            mentioned = b"archresolve" in file.read()
    except OSError:
        return {}
    return _for_project() if mentioned and state != "sdist" else {}


def _for_project() -> dict[str, object]:
    from .base.installation import cmake_dir
    from .base.notes import ResolveError
    from .settings.pyproject import read_table

    try:
        if read_table("pyproject.toml") is None:
            return {}
    except ResolveError as error:
        raise SystemExit(f"archresolve: {error}") from None
    # Either file can do the whole job, so a project or a user may take one of the variables.
    return {
        "cmake": {
            "define": {
                "CMAKE_PROJECT_INCLUDE_BEFORE": f"{cmake_dir()}/apply/before-project.cmake",
                "CMAKE_PROJECT_INCLUDE": f"{cmake_dir()}/apply/after-project.cmake",
            }
        }
    }
