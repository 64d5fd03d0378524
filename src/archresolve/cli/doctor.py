"""`archresolve doctor`: one screen that says whether a build can work, fit for a bug report."""

import platform
from argparse import Namespace

from .. import __version__
from ..base.build import Build
from ..base.system import System
from ..doctor.diagnose import Diagnosis, diagnose
from ..output import as_json
from ..output.privacy import anonymise
from ..output.report import table
from ..settings import sources
from . import common
from .progress import Progress


def main(arguments: Namespace) -> int:
    system = System()
    settings = sources.gather(common.options(arguments), system.env, Build())
    with Progress() as progress:
        found = diagnose(settings, system, progress.step)

    def private(text: str) -> str:
        return anonymise(text, system.env, found.machines)

    about = f"archresolve {__version__}, Python {platform.python_version()}, {platform.platform()}"
    rows = [(label, private(text)) for label, text in [("system", about), *found.rows]]
    notes = [n._replace(message=private(n.message), fix=private(n.fix)) for n in found.notes]
    found = found._replace(rows=rows, notes=notes)
    print(_as_json(found) if arguments.json else _as_text(found))
    return 0 if found.healthy else 1


def _as_text(found: Diagnosis) -> str:
    verdict = "A build can work here." if found.healthy else "A build cannot work here as it is."
    return "\n".join([*table(found.rows), *map(str, found.notes), verdict])


def _as_json(found: Diagnosis) -> str:
    checks = [{"name": label, "result": text} for label, text in found.rows]
    return as_json.document(found.notes, ok=found.healthy, checks=checks)
