"""The choices that each paper leaves open. A reading takes one option of each."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.checks import check_choice, check_whole

Reading = Mapping[str, Any]

# The first option of each choice is the textbook reading.
CHOICES: dict[str, dict[str, Sequence[Any]]] = {
    "DVSG": {
        "hidden": ["problem", "sample"],
        "test": ["whole", "inputs"],
        "start_width": [1, 2],
        "scaling": ["range", "standard", "none"],
        "data3": [
            "dense at two extrema",
            "fairly dense at two extrema",
            "dense at the last two extrema",
            "dense at the two maxima",
        ],
        "combine": ["median", "mean"],
        "loss": ["linear", "square", "exponential"],
        "noise": [0.1, 0.03, 0.2],
        "spread": [0.5, 0.2, 0.9],
        "k": ["smallest", "largest", "√n"],
    },
    "committee": {
        "n_steps": [20, 0, 1, 3, 10],
        "scaling": ["range", "none"],
        "n_members": [10, 3, 30, 100],
        "best_tree": ["run", "committee"],
        "bias_of": ["members", "committee"],
        "unit": [154.4, 190.2, 200.0, 100.0, 95.1, 77.2, 105.7, 118.9, 109.2, 134.5],
        "added_rows": [2, 1, 5],
        "rank_on": ["own", "mixed", "all"],
    },
}
NAMES = {
    "hidden": "hidden units per",
    "test": "test range",
    "start_width": "start width",
    "scaling": "scaling",
    "data3": "Data 3",
    "combine": "boosting's vote",
    "loss": "boosting's loss",
    "noise": "√Σ",
    "spread": "S",
    "k": "K",
    "n_steps": "climbing steps",
    "n_members": "members",
    "best_tree": "best tree of",
    "bias_of": "bias of",
    "unit": "sunspot unit",
    "added_rows": "λ",
    "rank_on": "rows for ranking",
}
FOR_NEW_METHODS = ["noise", "spread", "k", "added_rows", "rank_on"]  # no baseline depends on these

# Where the first of `matching.rank` differs from the textbook. A test holds the two together.
MATCHED: dict[str, Reading] = {
    "DVSG": {
        "hidden": "sample",
        "test": "inputs",
        "start_width": 2,
        "data3": "fairly dense at two extrema",
        "combine": "mean",
        "loss": "square",
    },
    "committee": {"n_steps": 3, "best_tree": "committee", "bias_of": "committee", "unit": 105.7},
}


def named(paper: str, reading: str) -> Reading:
    """The "matched" or the "textbook" reading of the "DVSG" or the "committee" paper."""
    check_choice("reading", reading, ["matched", "textbook"])
    textbook = {choice: options[0] for choice, options in CHOICES[paper].items()}
    return {**textbook, **MATCHED[paper]} if reading == "matched" else textbook


def described(paper: str, reading: Reading) -> str:
    """Where this reading differs from the textbook one."""
    textbook = named(paper, "textbook")
    changes = [f"{NAMES[k]}: {v}" for k, v in reading.items() if v != textbook[k]]
    return "; ".join(changes) or "nowhere"


def _every(choices: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    rows = list(product(*choices.values()))
    return pd.DataFrame(rows, columns=list(choices), dtype=object).rename_axis("reading")


def candidates(paper: str) -> pd.DataFrame:
    """Every reading whose baselines differ from the others', a row each.

    The DVSG paper says in §4 that each data set has its own hidden units, so all of these do.
    """
    fixed = {name: options[:1] for name, options in CHOICES[paper].items()}
    fixed["hidden"] = ["sample"]
    settled = ["hidden", *FOR_NEW_METHODS]
    return _every({k: fixed[k] if k in settled else v for k, v in CHOICES[paper].items()})


def sample(paper: str, count: int, seed: int) -> pd.DataFrame:
    """Different readings at random, a row each. The index numbers them among all readings."""
    every = _every(CHOICES[paper])
    check_whole("n_readings", count, 20, len(every))
    return every.iloc[np.sort(np.random.default_rng(seed).permutation(len(every))[:count])]
