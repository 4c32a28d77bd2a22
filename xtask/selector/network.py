"""The network of ``crates/clust/src/auto/selector.rs``, and its fitting by Adam."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from selector.examples import Example
from selector.scene import Array

CLUSTER_UNITS = 32
CANDIDATE_UNITS = 24
#: A candidate whose ARI is lower by this much should have 1/e of the odds.
TEMPERATURE = 0.025
DECAY = 0.05


class Batch:
    """Some examples, stacked."""

    def __init__(self, examples: Sequence[Example], mean: Array, spread: Array) -> None:
        def stack(name: str) -> Array:
            return np.concatenate([getattr(example, name) for example in examples])

        self.measures = (stack("measures") - mean) / spread
        self.contexts, self.qualities, ks = stack("contexts"), stack("qualities"), stack("ks")
        ends, columns = np.cumsum([0, *ks]), np.arange(ks.sum())
        evenly = np.repeat(1 / ks, ks).astype(np.float32)
        self.pools = [csr_array((weights, columns, ends)) for weights in (stack("shares"), evenly)]
        counts = [len(example.ks) for example in examples]
        self.starts, self.owners = (
            np.cumsum([0, *counts[:-1]]),
            np.repeat(range(len(counts)), counts),
        )
        true_ks = np.array([example.true_k for example in examples])[self.owners]
        # Who competes when k is free, and when it is given.
        self.competes = np.column_stack([np.ones(len(ks), bool), ks == true_ks])

    def softmax(self, scores: Array) -> Array:
        """Within each example, over those that compete."""
        scores = np.where(self.competes, scores, -1e9)
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owners])
        return np.asarray(self.competes * odds / np.add.reduceat(odds, self.starts)[self.owners])


class Network:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        measures = np.concatenate([example.measures for example in examples[:1000]])
        self.mean, self.spread = measures.mean(axis=0), measures.std(axis=0)
        self.random = np.random.default_rng(seed)
        n_pooled = 2 * CLUSTER_UNITS + examples[0].contexts.shape[1]
        shapes = [
            (len(self.mean), CLUSTER_UNITS),
            (n_pooled, CANDIDATE_UNITS),
            (CANDIDATE_UNITS, 2),
        ]
        self.weights = [
            self.random.normal(0, n**-0.5, (n, m)).astype(np.float32) for n, m in shapes
        ]
        self.biases = [np.zeros(m, np.float32) for _, m in shapes]

    def forward(self, batch: Batch) -> tuple[Array, Array, Array, Array]:
        clusters = np.maximum(batch.measures @ self.weights[0] + self.biases[0], 0)
        pooled = np.hstack([*(pool @ clusters for pool in batch.pools), batch.contexts])
        hidden = np.maximum(pooled @ self.weights[1] + self.biases[1], 0)
        return clusters, pooled, hidden, hidden @ self.weights[2] + self.biases[2]

    def gradients(self, batch: Batch) -> list[Array]:
        """Of the cross entropy to the odds that the qualities call for: weights, then biases."""
        clusters, pooled, hidden, scores = self.forward(batch)
        wanted = batch.softmax(batch.qualities[:, None] / TEMPERATURE)
        # Where no candidate is good, the choice matters little.
        stakes = np.maximum.reduceat(batch.qualities, batch.starts)[batch.owners, None]
        third = ((batch.softmax(scores) - wanted) * stakes / len(batch.starts)).astype(np.float32)
        second = (third @ self.weights[2].T) * (hidden > 0)
        parts = np.split(second @ self.weights[1][: 2 * CLUSTER_UNITS].T, 2, axis=1)
        first = (batch.pools[0].T @ parts[0] + batch.pools[1].T @ parts[1]) * (clusters > 0)
        layers = [(batch.measures, first), (pooled, second), (hidden, third)]
        return [a.T @ errors for a, errors in layers] + [errors.sum(axis=0) for _, errors in layers]

    def fit(self, examples: Sequence[Example], epochs: int) -> None:
        starts = range(0, len(examples), 16)
        batches = [Batch(examples[start : start + 16], self.mean, self.spread) for start in starts]
        order = np.concatenate([self.random.permutation(len(batches)) for _ in range(epochs)])
        values = self.weights + self.biases
        moments = [np.zeros((2, *value.shape), np.float32) for value in values]
        for step, index in enumerate(order, 1):
            rate = 0.01 * min(step / 100, 1 - step / len(order))
            for value, slope, moment in zip(
                values, self.gradients(batches[index]), moments, strict=True
            ):
                moment[0] += 0.1 * (slope - moment[0])
                moment[1] += 0.01 * (slope**2 - moment[1])
                value -= rate * (moment[0] / (np.sqrt(moment[1]) + 1e-8) + DECAY * value)

    def mean_qualities(self, examples: Sequence[Example]) -> tuple[Array, Array]:
        """Of the top-scored candidates and of the best ones, each with k free and given."""
        batch = Batch(examples, self.mean, self.spread)
        means = []
        for scores in (self.forward(batch)[3], batch.qualities[:, None]):
            chosen = batch.softmax(1e4 * scores) * batch.qualities[:, None]
            means.append(chosen.sum(axis=0) / len(examples))
        return means[0], means[1]

    def export(self) -> dict[str, Any]:
        """With the standardising of the measures folded into the first layer."""
        first = self.weights[0] / self.spread[:, None]
        weights, biases = (
            [first, *self.weights[1:]],
            [self.biases[0] - self.mean @ first, *self.biases[1:]],
        )
        layers = zip(["cluster", "candidate", "score"], weights, biases, strict=True)
        return {
            name: {
                "weights": own.T.astype(float).round(4).tolist(),
                "biases": bias.astype(float).round(4).tolist(),
            }
            for name, own, bias in layers
        }
