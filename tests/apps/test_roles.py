import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.roles import Said, roles_of


def table_of(names):
    columns = names.split()
    return pd.DataFrame(np.random.default_rng(0).random((12, len(columns))), columns=columns)


@pytest.mark.parametrize(
    ("names", "said", "expected"),
    [
        ("a b y z", Said(["y"]), "ssrr"),
        ("a b y z", Said(["y"], settings=["z"]), "ssrs"),
        ("a b y z", Said(), "sssr"),
        ("y a b", Said(["y"]), "rss"),
        ("a b y z", Said(aims=["y"], limits=["z"]), "ssrr"),
        ("a b y", Said(aims=["y"], goals=["y", "a"]), "ssr"),
        ("a time y", Said(aims=["y", "time"]), "ssr"),
        ("a b temp y", Said(aims=["y", "b"]), "sssr"),
        ("a cost y", Said(aims=["y"], limits=["cost"]), "srr"),
        ("a cost y", Said(["y"], settings=["cost"]), "ssr"),
        ("a b c y", Said(["y"], ignore=["a"], groups=["b"]), "ucsr"),
    ],
)
def test_words_come_first_and_then_position(names, said, expected):
    assert "".join(role.kind[0] for role in roles_of(table_of(names), said).values()) == expected


def test_what_may_be_another_result_is_a_question():
    design = table_of("a b p q").assign(a=[0, 1] * 6, b=np.repeat([1, 2, 3], 4))
    for table, said, name in [
        (design, Said(["q"]), "p"),
        (table_of("a p q").eval("p = a + p / 4"), Said(aims=["q"], limits=["p"]), "p"),
        (table_of("a yield q"), Said(["q"]), "yield"),
        (table_of("a b c q"), Said(aims=["q"], goals=["b"]), "b"),
    ]:
        with pytest.raises(ValueError, match=f"whether you set '{name}'"):
            roles_of(table, said)
        assert roles_of(table, said._replace(settings=[name]))[name].kind == "setting"
