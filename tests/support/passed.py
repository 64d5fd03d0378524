"""`--passed FILE`, by which a second run takes only the tests that the first one skipped."""

import pytest


class Record:
    def __init__(self, path):
        self.path = path
        self.earlier = set(path.read_text().splitlines()) if path.exists() else set()

    @pytest.hookimpl(trylast=True)  # xdist first adds each test's group to its ID
    def pytest_collection_modifyitems(self, config, items):
        config.hook.pytest_deselected(items=[i for i in items if i.nodeid in self.earlier])
        items[:] = [item for item in items if item.nodeid not in self.earlier]

    def pytest_terminal_summary(self, terminalreporter, config):
        if not hasattr(config, "workerinput"):
            with self.path.open("a") as file:
                file.writelines(f"{r.nodeid}\n" for r in terminalreporter.stats.get("passed", []))
