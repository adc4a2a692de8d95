"""The accuracy benchmark on tables that played no part in choosing any default."""

from benchmarks.tables import score
from vsgcore.datasets.real import real_tables


def main():
    score(real_tables())
