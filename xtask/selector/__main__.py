"""Refits the selector of ``clust auto`` on generated data, and rewrites its weights."""

import argparse
import json
from pathlib import Path

import numpy as np

from selector.examples import examine
from selector.network import Network
from selector.scenes import generate

WEIGHTS = Path(__file__).parents[2] / "crates/clust/src/auto/selector.json"
#: Networks from different starts err differently, so their mean is steadier.
NETWORKS = 3


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask refit", description=__doc__)
    parser.add_argument("--sets", type=int, default=7000, help="data sets to generate")
    parser.add_argument("--epochs", type=int, default=30)
    options = parser.parse_args()
    examples = [examine(generate(seed), seed) for seed in range(options.sets)]
    checks, training = examples[: options.sets // 10], examples[options.sets // 10 :]
    exports = []
    for seed in range(NETWORKS):
        network = Network(training, seed)
        network.fit(training, options.epochs)
        chosen, best = np.round(network.mean_qualities(checks), 3)
        print(f"mean ARI on the sets left out, k free and given: {chosen}, of a possible {best}")
        exports.append(network.export())
    WEIGHTS.write_text(json.dumps(exports, separators=(",", ":")) + "\n")


main()
