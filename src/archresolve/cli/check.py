"""`archresolve check FILE...`: will it fail on that machine?"""

from argparse import Namespace

from ..check import report
from ..check.inputs import with_wheels
from ..check.judge import examine
from ..check.target import destination_of
from ..check.verdict import Grade
from ..settings.values import Settings
from . import common
from .progress import Progress


def main(arguments: Namespace) -> int:
    destination, notes = destination_of(Settings(common.options(arguments)))
    results = []
    for given in arguments.files:
        itself, *wheels = (examine(name, destination, Progress) for name in with_wheels(given))
        if itself.files or itself.errors or not wheels:
            results.append(itself)
        results += wheels
    errors = list(dict.fromkeys(error for result in results for error in result.errors))
    if arguments.json:
        from ..output.as_json import document

        print(document([*notes, *errors], inputs=[report.to_data(result) for result in results]))
    else:
        for result in results:
            if result.files or not result.errors:
                print(report.render(result))
        common.show([*notes, *errors])
    if any(result.grade >= Grade.PROBABLY_FAILS for result in results):
        return 1
    if errors:
        return 2
    return int(arguments.must_judge and not all(result.is_wholly_judged for result in results))
