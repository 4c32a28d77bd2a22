"""Convex clusters in any number of columns."""

import numpy as np
from numpy.random import Generator

from selector.scene import Array, Scene, log_uniform, rotation, split_rows


def spray(random: Generator, kind: str, n_rows: int, n_columns: int) -> Array:
    """A cloud of about unit spread."""
    normal = random.standard_normal((n_rows, n_columns))
    if kind == "box":
        return random.uniform(-1.7, 1.7, normal.shape)
    if kind == "ball":
        radii = random.random((n_rows, 1)) ** (1 / n_columns) * np.sqrt(n_columns + 2)
        return np.asarray(normal / np.linalg.norm(normal, axis=1, keepdims=True) * radii)
    if kind == "heavy":
        return np.asarray(0.8 * normal / np.sqrt(random.chisquare(5, (n_rows, 1)) / 5))
    if kind == "skewed":
        return np.asarray((random.gamma(3, size=normal.shape) - 3) / np.sqrt(3))
    return normal


def any_kind(random: Generator) -> str:
    kinds = ["normal", "box", "ball", "heavy", "skewed"]
    return str(random.choice(kinds, p=[0.55, 0.1, 0.1, 0.15, 0.1]))


def stretch(random: Generator, n_columns: int, most: float) -> Array:
    sides = np.exp(random.uniform(-0.5, 0.5, n_columns) * np.log(most))
    return np.asarray(sides[:, None] * rotation(random, n_columns))


def single(random: Generator, n_rows: int, n_columns: int) -> Scene:
    kind = "box" if random.random() < 0.25 else any_kind(random)
    rows = spray(random, kind, n_rows, n_columns)
    if random.random() < 0.5:
        rows = rows @ stretch(random, n_columns, log_uniform(random, 1.5, 8))
    return Scene(rows, np.ones(n_rows, int))


def blobs(random: Generator, n_rows: int, n_columns: int) -> Scene:
    """Each is set beside an earlier one, at a distance measured in their spreads."""
    k = int(log_uniform(random, 2, max(3, min(45 if n_columns < 4 else 12, n_rows / 30))))
    kind, most = any_kind(random), random.choice([1, 2, 4, 8])
    least_gap = log_uniform(random, 1.45, 4) + 0.3 * (kind in ("box", "ball"))
    scatter, unevenness = random.choice([0.1, 0.5, 1.5]), random.choice([0, 0.25, 0.5])
    common, is_shared = stretch(random, n_columns, most), random.random() < 0.3
    free = n_columns if random.random() < 0.7 else random.integers(1, n_columns + 1)
    shapes: list[Array] = []
    centres: list[Array] = []
    while len(centres) < k:
        shape = common if is_shared else stretch(random, n_columns, most)
        shape = shape * np.exp(unevenness * random.standard_normal())
        centre = np.zeros(n_columns)
        if centres:
            other = random.integers(len(centres))
            way = random.standard_normal(n_columns) * (np.arange(n_columns) < free)
            reach = least_gap * (1 + random.exponential(scatter) / 2)
            centre = centres[other] + way * reach / separation(way[None], shape, [shapes[other]])
            if separation(np.array(centres) - centre, shape, shapes).min() < 0.999 * least_gap:
                continue
        centres.append(centre)
        shapes.append(shape)
    sizes = split_rows(random, n_rows, k)
    parts = zip(sizes, shapes, centres, strict=True)
    return Scene.of([spray(random, kind, n, n_columns) @ shape + at for n, shape, at in parts])


def separation(offsets: Array, shape: Array, others: list[Array]) -> Array:
    """Each offset, in the sum of two spreads along Fisher's direction."""
    own, theirs = shape.T @ shape, np.transpose(others, (0, 2, 1)) @ np.array(others)
    ways = np.linalg.solve(own + theirs, offsets[..., None])[..., 0]
    spreads = [np.sqrt(np.einsum("ki,kij,kj->k", ways, c, ways)) for c in (own[None], theirs)]
    return np.asarray(np.einsum("ki,ki->k", ways, offsets) / (spreads[0] + spreads[1]))


def nested(random: Generator, n_rows: int, n_columns: int) -> Scene:
    """Gaussians that overlap, but differ much in shape or spread."""
    k, is_crossed = random.integers(2, 5), random.random() < 0.5
    parts = []
    for index, size in enumerate(split_rows(random, n_rows, int(k))):
        rows = random.standard_normal((size, n_columns))
        if is_crossed:
            rows[:, 0] *= log_uniform(random, 5, 15)
            rows = rows @ rotation(random, n_columns) + random.normal(0, 6, n_columns)
        else:
            rows *= 1 if index else log_uniform(random, 3, 8)
            rows += random.normal(0, 8 / np.sqrt(n_columns), n_columns)
        parts.append(rows)
    return Scene.of(parts)
