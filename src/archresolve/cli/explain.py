"""`archresolve explain FILE`: why did it fail, and what do I do?"""

from argparse import Namespace

from ..base.build import Build
from ..base.notes import printable, unmet
from ..base.system import System
from ..explain.explain import explain
from ..explain.log import Log
from ..output.as_json import document
from ..settings import sources
from . import common


def main(arguments: Namespace) -> int:
    system = System()
    settings = sources.gather(common.options(arguments), system.env, Build())
    explanations, about = explain(Log.read(arguments.file), settings, system)
    if not explanations:
        name = "standard input" if arguments.file == "-" else arguments.file
        fix = "see that it has the errors too, as `COMMAND 2>&1 | tee build.log` saves them; "
        fix += "`archresolve doctor` tries this machine's tools"
        raise unmet("nothing-recognised", f"{name} has no error that archresolve knows", fix)
    if arguments.json:
        errors = [{"code": e.note.code, "line": e.line, "text": e.text} for e in explanations]
        print(document((each.note for each in explanations), about=about, errors=errors))
        return 0
    for line, text, note in explanations:
        print(f"line {line}: {printable(text)}\n{note}\n")
    print(printable(f"This is for {about}. For another machine, give --gpu or --machine."))
    return 0
