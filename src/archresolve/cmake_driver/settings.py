"""Notes on settings that a build folder remembers, or has forgotten."""

import os

from ..base.notes import Note, note, warning
from ..resolver.request import Request
from ..settings.pyproject import nearest_pyproject
from ..settings.table import SETTINGS
from ..settings.values import Rank, Settings, SettingValue, is_off
from .query import Query
from .reply import Reply

# Settings that answer the same question, so that a higher one silences the others.
_RIVALS = (
    ("cuda", "gpu", "machine"),
    ("hip", "gpu", "machine"),
    ("cpu", "machine"),
    ("nvcc",),
    ("hipcxx",),
    ("cxx",),
    ("guard",),
    ("strict",),
)


def with_inputs(reply: Reply, query: Query, request: Request) -> Reply:
    """What the next configure has to know of this one's settings."""
    files = [value.text for value in request.machines if os.path.isfile(value.text)]
    from_environment = {v.origin for v in request.settings.values if v.rank is Rank.ENVIRONMENT}
    inputs = [*files, *filter(None, [nearest_pyproject(query.source_dir)])]
    return reply._replace(environment=sorted(from_environment), inputs=inputs)


def notes_on(query: Query, settings: Settings) -> list[Note]:
    return [*_vanished(query, settings), *_outranked(query, settings)]


def _outranked(query: Query, settings: Settings) -> list[Note]:
    """A setting from an earlier configure is easily forgotten."""
    notes = []
    for names in _RIVALS:
        rivals = [value for value in settings.values if value.setting in names]
        for value in rivals:
            is_cmakes_list = value.setting == "cuda" and value.rank is Rank.BUILD_VARIABLE
            can_be_missed = value.rank is Rank.DEFINE or (is_cmakes_list and "cuda" in query.parts)
            if can_be_missed and _silences(rivals[0], value):
                notes.append(_outranked_note(value, rivals[0]))
    return notes


def _silences(winner: SettingValue, value: SettingValue) -> bool:
    if not Rank.PARENT_PROJECT < winner.rank < value.rank:
        return False
    if winner.setting == value.setting:
        return winner.text != value.text
    # Cards and machines still count beside a list, and `off` beside them.
    return value.setting in ("cuda", "hip", "cpu") and not is_off(value.text)


def _outranked_note(value: SettingValue, winner: SettingValue) -> Note:
    message = f"{value.origin}={value.text} is not used, since {winner} outranks it"
    fix = "remove that setting; for a -D, pass -U and its name"
    if winner.rank is Rank.OPTION:
        fix = f"this folder remembers {winner.origin}; give the new value with --cmake-args"
    return note("outranked", message, fix)


def _vanished(query: Query, settings: Settings) -> list[Note]:
    """`make` may configure again from a shell that lacks the variables."""
    now = {SETTINGS[g.setting].variable for g in settings.values if g.rank.is_users}
    return [
        warning(
            "setting-vanished",
            f"{name} was set when this folder was last configured, and now it is not",
            f"to keep a setting with the build folder, pass -D{name}=VALUE",
        )
        for name in query.earlier_environment
        if name not in now
    ]
