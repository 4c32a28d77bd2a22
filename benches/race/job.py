"""What a job of the race is made of."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
Role = Literal["ours", "exact", "approximate"]

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
#: The ``clust`` command, as ``cargo xtask bench`` builds it.
CLUST = TARGET / "release" / "clust"


class MissingError(Exception):
    """Data or a peer that this machine lacks; the message says how to get it."""


@dataclass(frozen=True)
class Case:
    """One job's inputs, in a folder that is removed afterwards."""

    folder: Path

    @classmethod
    def write(cls, folder: Path, arrays: Arrays, params: dict[str, Any]) -> "Case":
        stored = {}
        for name, array in arrays.items():
            path = folder / f"{name}.raw"
            array.tofile(path)
            stored[name] = {"path": str(path), "dtype": array.dtype.name, "shape": array.shape}
        case = cls(folder)
        case.path.write_text(json.dumps({"arrays": stored, "params": params}))
        return case

    @property
    def path(self) -> Path:
        return self.folder / "case.json"

    @property
    def params(self) -> dict[str, Any]:
        return dict(json.loads(self.path.read_text())["params"])

    def __contains__(self, name: str) -> bool:
        return name in json.loads(self.path.read_text())["arrays"]

    def __getitem__(self, name: str) -> Array:
        stored = json.loads(self.path.read_text())["arrays"][name]
        return np.fromfile(stored["path"], stored["dtype"]).reshape(stored["shape"])


@dataclass(frozen=True)
class Timed:
    """What is timed, and what turns its result into the check value, untimed."""

    run: Callable[[], Any]
    check: Callable[[Any], float] = float


@dataclass(frozen=True)
class Python:
    """Runs in a Python process of its own. ``prepare`` does the imports and is not timed."""

    name: str
    role: Role
    prepare: Callable[[Case], Timed]


@dataclass(frozen=True)
class Rust:
    """An entry of ``benches/src/racer``."""

    name: str
    role: Role
    entry: str


@dataclass(frozen=True)
class Program:
    """A whole program, start-up included. ``check`` gets the case and its standard output."""

    name: str
    role: Role
    command: Callable[[Case], Sequence[str | Path]]
    check: Callable[[Case, str], float]


Contestant = Python | Rust | Program


@dataclass(frozen=True)
class Job:
    name: str
    #: The ratio to the fastest exact peer that we aim at.
    target: float
    arrays: Callable[[], Arrays]
    contestants: Sequence[Contestant]
    params: dict[str, Any] = field(default_factory=dict)
    #: How far, relatively, a check value may be from the first exact peer's.
    tolerance: float = 1e-9
    #: Whether a lower check value than that peer's is as good, as with a cost.
    lower_is_fine: bool = False
    #: Writes further input files into the case's folder.
    write_files: Callable[[Case], None] | None = None
