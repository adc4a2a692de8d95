"""One fitted neural tree, for people: it predicts in their units and prints as a formula."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats
from vsgcore.committee.nodes import SIGMA, Nodes, outputs
from vsgcore.scaling import Scale


@dataclass(eq=False, repr=False)
class Tree:
    nodes: Nodes
    names: Sequence[str]
    x_scale: Scale
    y_scale: Scale

    def __len__(self) -> int:
        return int(self.nodes["size"][0])

    def __repr__(self) -> str:
        return self.formula()

    def children(self, node: int) -> Iterator[int]:
        child = node + 1
        while child < node + self.nodes["size"][node]:
            yield child
            child += int(self.nodes["size"][child])

    def predict(self, X: ArrayLike) -> Floats:
        """This tree's own prediction, for columns in the order of `names`."""
        X = np.asarray_chkfinite(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != len(self.names):
            raise ValueError(f"X must have shape (rows, {len(self.names)}); got {X.shape}.")
        return self.y_scale.undo(outputs(self.nodes[None], self.x_scale.apply(X))[0])

    def formula(self, digits: int = 4) -> str:
        """Lines that scale each input used to a z, then y in terms of those."""

        def term(node: int) -> str:
            kind, _, _, bias = self.nodes[node]
            if kind >= 0:
                return f"z{kind + 1}"
            parts = (f"{self.nodes['weight'][c]:.{digits}g}*{term(c)}" for c in self.children(node))
            body = " + ".join(parts) if kind == SIGMA else "*".join(f"({p})" for p in parts)
            return f"{'tanh' if node else ''}({bias:.{digits}g} + {body})".replace("+ -", "- ")

        def centre_of(centre: Any, spread: Any) -> str:
            """With more digits where it dwarfs the spread, which would be lost in it."""
            more = math.floor(math.log10(max(abs(centre) / (spread or 1), 1)))
            return f"{centre:.{digits + more}g}"

        def scaling(j: int) -> str:
            centre, spread = self.x_scale.centre[j], self.x_scale.spread[j]
            shift = f"{'-' if centre >= 0 else '+'} {centre_of(abs(centre), spread)}"
            return f"z{j + 1} = " + (
                f"({self.names[j]} {shift})/{spread:.{digits}g}" if spread else "0"
            )

        used = sorted({kind for kind in self.nodes["kind"][: len(self)] if kind >= 0})
        y = f"y = {centre_of(*self.y_scale)} + {self.y_scale.spread:.{digits}g}*{term(0)}"
        return "\n".join([*map(scaling, used), y])
