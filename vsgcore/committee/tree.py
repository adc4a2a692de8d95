"""One fitted neural tree, for people: it predicts in their units and prints as a formula."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats
from vsgcore.committee.nodes import SIGMA, Nodes, outputs
from vsgcore.scaling import Scale


@dataclass(eq=False, repr=False)
class Tree:
    """A tree's nodes, with the names and scales of the data that it was fitted to.

    `len(tree)` is its number of nodes, and `print(tree)` shows its formula.
    """

    nodes: Nodes
    names: Sequence[str]
    x_scale: Scale
    y_scale: Scale

    def __len__(self) -> int:
        return int(self.nodes["size"][0])

    def __repr__(self) -> str:
        return self.formula()

    def children(self, node: int) -> Iterator[int]:
        """The positions in `nodes` of this node's children."""
        child = node + 1
        while child < node + self.nodes["size"][node]:
            yield child
            child += int(self.nodes["size"][child])

    def predict(self, X: ArrayLike) -> Floats:
        """This tree's own prediction, for columns in the order of `names`."""
        X = np.asarray_chkfinite(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != len(self.names):
            raise ValueError(f"X must have shape (rows, {len(self.names)}); got {X.shape}.")
        scaled = outputs(self.nodes[None], self.x_scale.apply(X))[0]
        return self.y_scale.undo(scaled)

    def formula(self, digits: int = 4) -> str:
        """Lines that scale each input used to a z, then y in terms of those."""
        kinds = self.nodes["kind"][: len(self)]
        lines = [self._scaling_line(j, digits) for j in np.unique(kinds[kinds >= 0])]
        centre, spread = self.y_scale
        offset = _format_centre(float(centre), float(spread), digits)
        lines.append(f"y = {offset} + {spread:.{digits}g}*{self._expression(0, digits)}")
        return "\n".join(lines)

    def _scaling_line(self, column: int, digits: int) -> str:
        """Such as "z1 = (heat - 20)/5"."""
        centre = self.x_scale.centre[column]
        spread = self.x_scale.spread[column]
        if spread == 0:  # a constant input
            return f"z{column + 1} = 0"
        sign = "-" if centre >= 0 else "+"
        offset = _format_centre(abs(centre), spread, digits)
        return f"z{column + 1} = ({self.names[column]} {sign} {offset})/{spread:.{digits}g}"

    def _expression(self, node: int, digits: int) -> str:
        """The output of this node, in terms of the z."""
        kind = self.nodes["kind"][node]
        if kind >= 0:
            return f"z{kind + 1}"
        terms = [
            f"{self.nodes['weight'][child]:.{digits}g}*{self._expression(child, digits)}"
            for child in self.children(node)
        ]
        combined = " + ".join(terms) if kind == SIGMA else "*".join(f"({t})" for t in terms)
        activation = "tanh" if node > 0 else ""
        bias = self.nodes["bias"][node]
        return f"{activation}({bias:.{digits}g} + {combined})".replace("+ -", "- ")


def _format_centre(centre: float, spread: float, digits: int) -> str:
    """With more digits where the centre dwarfs the spread, which would be lost in its rounding."""
    ratio = abs(centre) / (spread or 1)
    extra_digits = math.floor(math.log10(max(ratio, 1)))
    return f"{centre:.{digits + extra_digits}g}"
