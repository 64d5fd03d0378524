import pickle
import re

from support import tools

from archresolve.base.notes import respell, setting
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
