"""Environment variables, with the marks that tell archresolve's values from the user's."""

import os

EXPORT_MARK = "_ARCHRESOLVE_"  # before a variable's name: the value that archresolve gave it


class Environment(dict[str, str]):
    def exported(self, variable: str) -> str | None:
        """The value that `run` or `--print env` gave the variable."""
        return self.get(EXPORT_MARK + variable)

    def chosen(self, variable: str) -> str:
        """A variable's value, unless archresolve itself exported it: that is not a choice."""
        value = self.get(variable, "")
        return "" if value == self.exported(variable) else value

    def paths(self, variable: str) -> list[str]:
        return [path for path in self.get(variable, "").split(os.pathsep) if path]
