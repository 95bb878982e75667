"""Measured figures, and the Markdown tables that show them."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """The median of some samples, and half their range as a share of it."""

    median: float
    spread: float = 0

    @staticmethod
    def of(samples: Sequence[float]) -> Figure:
        median = statistics.median(samples)
        return Figure(median, (max(samples) - min(samples)) / 2 / median if median else 0)

    def __str__(self) -> str:
        number = f"{self.median:,.0f}" if self.median >= 100 else f"{self.median:.3g}"
        return f"{number} ±{self.spread:.0%}" if self.spread else number


Figures = dict[str, Figure]  # By the labels of their rows.


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()


def print_columns(title: str, columns: dict[str, Figures]) -> None:
    """The first column decides which rows there are."""
    labels = next(iter(columns.values()))
    rows = ([label, *(column.get(label, "") for column in columns.values())] for label in labels)
    print_table([title, *columns], rows)


def print_comparison(title: str, results: dict[str, Figures]) -> None:
    """`results` has each server's figures, Dowser's first. Less is better."""
    ours, *peers = results.values()
    rows = []
    for label, figure in ours.items():
        theirs = [peer[label].median for peer in peers if label in peer]
        lead = f"{min(theirs) / figure.median:,.1f}x" if theirs else ""
        rows.append([label, *(figures.get(label, "") for figures in results.values()), lead])
    print_table([title, *results, "Lead over the best"], rows)
