import json
import pickle
import re

from support import tools

from archresolve.base.notes import Note, distinct, respell, setting, warning
from archresolve.settings.table import SETTINGS


def test_only_the_settings_of_a_fix_are_spelled_anew():
    fix = "rename 'pass --cpu x', or " + setting("gpu", "NAME") + "; else " + setting("cuda", "off")
    assert fix == "rename 'pass --cpu x', or pass --gpu NAME; else pass --cuda off"
    for each in (fix, pickle.loads(pickle.dumps(fix))):
        assert respell(each, "{}={}".format) == "rename 'pass --cpu x', or gpu=NAME; else cuda=off"


def test_no_fix_names_an_option_as_bare_text():
    paths = [path for path in tools.CHECKOUT.glob("src/**/*.py") if path.name != "notes.py"]
    bare = rf"pass --(?:{'|'.join(SETTINGS)}) .*"
    assert len(paths) > 50
    assert [line for path in paths for line in re.findall(bare, path.read_text("utf-8"))] == []


def test_a_note_is_known_by_its_code_and_subject_and_not_by_its_words():
    first = warning("gpu-not-covered", "one way to say it", "a fix").about("cuda", "T4")
    reworded = first._replace(message="another way")
    other_card = warning("gpu-not-covered", "one way to say it", "a fix").about("cuda", "A100")
    graver = first._replace(severity="error")
    assert distinct([first, reworded, other_card, graver]) == [first, other_card, graver]
    assert distinct([reworded, graver], said=[first.key]) == [graver]


def test_a_subject_passes_between_processes_and_is_no_field():
    said = warning("no-gpu", "the cause", "the fix").about("hip")
    assert Note.from_data(json.loads(json.dumps(said.to_data()))).key == said.key
    assert tuple(said) == ("warning", "no-gpu", "the cause", "the fix")
