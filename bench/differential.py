"""What the differential runs share: their settings, and the tally of what was compared."""

from __future__ import annotations

import json
import os
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from bench.harness import Json
from bench.tables import print_table

SEED = int(os.environ.get("DIFFERENTIAL_SEED", "1"))
ROUNDS = int(os.environ.get("DIFFERENTIAL_ROUNDS", "10"))
SHOWN = 5  # Disagreements that are printed, of each kind of request.


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def some(self, choices: list[Any], least: int, most: int) -> list[Any]:
        return self.sample(choices, self.randint(least, min(most, len(choices))))


def text(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def rewritten(value: Any, rewrite: Callable[[Json], Json]) -> Any:
    """With `rewrite` applied to every object in it, from the outside in."""
    if isinstance(value, list):
        return [rewritten(element, rewrite) for element in value]
    if isinstance(value, dict):
        return {name: rewritten(field, rewrite) for name, field in rewrite(value).items()}
    return value


def first_difference(ours: Any, theirs: Any, path: str = "") -> tuple[str, Any, Any]:
    """The path to it, and what each side has there."""
    steps: list[Any] = []
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        steps = list(ours)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        steps = list(range(len(ours)))
    for step in steps:
        if ours[step] != theirs[step]:
            return first_difference(ours[step], theirs[step], f"{path}/{step}")
    return path or "/", ours, theirs


class Tally:
    """Answers are compared as values. One that has the key "error" is a refusal."""

    def __init__(self, peer: str) -> None:
        self._peer = peer
        self._compared: Counter[str] = Counter()
        self._refused: Counter[str] = Counter()
        self._different: Counter[str] = Counter()

    def compare(self, kind: str, request: object, ours: Json, theirs: Json) -> bool:
        self._compared[kind] += 1
        if ours == theirs:
            self._refused[kind] += "error" in ours
            return True
        self._different[kind] += 1
        if self._different[kind] <= SHOWN:
            path, mine, other = first_difference(ours, theirs)
            print(f"{kind} {text(request)}\n  differs at {path}")
            print(f"  Dowser: {text(mine)}\n  {self._peer}: {text(other)}\n")
        return False

    def report(self) -> bool:
        """Prints the counts, and says whether all agreed."""
        columns = (self._compared, self._refused, self._different)
        rows = [[kind, *(column[kind] for column in columns)] for kind in sorted(self._compared)]
        rows.append(["All", *(column.total() for column in columns)])
        print_table([f"{self._peer}, seed {SEED}", "Compared", "Both refused", "Different"], rows)
        return not self._different
