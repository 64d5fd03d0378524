"""Progress on a terminal, and nothing anywhere else."""

import contextlib
import sys
from typing import Any

from ..base.notes import printable


class Progress:
    """With a total in bytes and tqdm installed it draws a bar. Otherwise it names the step."""

    def __init__(self, total: int = 0) -> None:
        self._shown = sys.stderr is not None and sys.stderr.isatty()
        self._bar: Any = None
        self._under_way = 0
        if self._shown and total:
            with contextlib.suppress(ImportError):
                from tqdm import tqdm

                self._bar = tqdm(total=total, unit="B", unit_scale=True, leave=False, miniters=0)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        else:
            self._write("")

    def step(self, what: str, size: int = 0) -> None:
        what = printable(what)[-50:]
        if self._bar is None:
            self._write(f"{what} ...")
            return
        self._bar.update(self._under_way)
        self._bar.set_description_str(what)
        self._under_way = size

    def _write(self, text: str) -> None:
        if self._shown:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
