"""Scores a method on a folder of Gagolewski's clustering benchmark suite."""

import argparse
from pathlib import Path

from race.suite import auto, kmeans
from race.suite.sets import read_all

METHODS = {"auto": auto.run, "kmeans": kmeans.run}


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask suite", description=__doc__)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("folder", type=Path, help="holds NAME.data.gz and NAME.labelsN.gz files")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sets = read_all(options.folder)
    if not sets:
        parser.error(f"no NAME.data.gz below {options.folder}")
    METHODS[options.method](sets, options.seed)


main()
