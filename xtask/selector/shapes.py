"""Clusters of any shape, in the plane or in space."""

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from selector.scene import Array, Scene, log_uniform, rotation, split_rows


def polar(radii: Array | float, angles: Array) -> Array:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def thicken(random: Generator, spine: Array, width: float, is_sharp: bool) -> Array:
    """Scatters rows about a curve, evenly within 1.7 `width` or in a bell."""
    if is_sharp:
        angles = random.uniform(0, 2 * np.pi, len(spine))
        return spine + polar(1.7 * width * np.sqrt(random.random(len(spine))), angles)
    return spine + random.normal(0, width, spine.shape)


def figure(random: Generator, n_rows: int, is_sharp: bool) -> Array:
    """One shape, about 2 across."""
    along, width = random.uniform(-1, 1, n_rows), log_uniform(random, 0.02, 0.13)
    match random.integers(8):
        case 0:
            spine = polar(1.0, along * random.uniform(0.8, 2.7))
        case 1:
            spine = polar(1.0, along * np.pi) * [1, random.uniform(0.5, 1)]
        case 2:
            wave = random.uniform(0, 0.5) * np.sin(along * random.uniform(1, 6))
            spine = np.column_stack([along, wave])
        case 3:
            corners = np.cumsum(random.normal(0, 0.7, (random.integers(2, 6), 2)), axis=0)
            ends = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
            at = (along + 1) / 2 * ends[-1]
            spine = np.column_stack([np.interp(at, ends, axis) for axis in corners.T])
        case 4:
            return random.uniform(-1, 1, (n_rows, 2)) * [0.8, random.uniform(0.15, 0.8)]
        case 5:
            return np.asarray(random.dirichlet([1, 1, 1], n_rows) @ polar(1.0, np.arange(3) * 2.0))
        case _:
            sides = [0.3, random.uniform(0.1, 0.3)]
            return thicken(random, np.zeros((n_rows, 2)), 1, is_sharp) * sides
    return thicken(random, spine, width, is_sharp)


def spacing(rows: Array) -> float:
    return float(np.median(KDTree(rows).query(rows[:100], 6)[0][:, -1]))


def collage(random: Generator, n_rows: int) -> Scene:
    """Shapes packed as closely as a gap of a few times their rows' spacing allows."""
    k = int(log_uniform(random, 2, max(3, min(13, n_rows / 70))))
    is_sharp, gap = random.random() < 0.6, log_uniform(random, 0.9, 4)
    is_even = random.random() < 0.6
    parts: list[Array] = []
    for size in split_rows(random, n_rows, k):
        rows = figure(random, size, is_sharp) @ rotation(random, 2)
        rows = (rows - rows.mean(axis=0)) / spacing(rows)
        rows *= np.exp(random.normal(0, 0.1 if is_even else 0.5))
        if parts:
            placed = np.concatenate(parts)
            tree, room = KDTree(placed), gap * max(1, spacing(rows))
            anchor = parts[random.integers(len(parts))].mean(axis=0)
            for attempt in range(1000):
                at = anchor + random.normal(0, 0.5 * attempt, 2)
                near = tree.query(rows + at, distance_upper_bound=room)[0] < room
                # The tails of bell-shaped clusters may mingle.
                if near.mean() <= (0 if is_sharp else 0.03):
                    break
            rows = rows + at
        parts.append(rows)
    return Scene.of(parts)


def layers(random: Generator, n_rows: int) -> Scene:
    """Rings, spirals, arcs or strips, a unit apart."""
    k, kind = int(log_uniform(random, 2, max(3, min(6, n_rows / 120)))), random.integers(4)
    is_sharp, first = random.random() < 0.5, random.choice([0, 0.7, 2])
    length, bend = log_uniform(random, 2, 10), random.choice([0, 0.15]) * random.uniform(0.5, 2)
    width = random.uniform(0.04, 0.25 if is_sharp else 0.2)
    parts = []
    for index, size in enumerate(split_rows(random, n_rows, k)):
        along = random.random(size)
        if kind == 0:
            spine = polar(first + index, 2 * np.pi * along)
        elif kind == 1:
            angles = 2 + np.sqrt(along) * length * 2 / k
            spine = polar(k * angles / (2 * np.pi), angles + 2 * np.pi * index / k)
        elif kind == 2:
            side, radius = 1 - 2 * (index % 2), 1 + length / 8
            spine = polar(radius, side * np.pi * along) + [index * radius * 1.1, -side * 0.3]
        else:
            wave = bend * length * np.sin(along * length)
            spine = np.column_stack([along * length, wave + index * (1 + bend * length / 2)])
        parts.append(thicken(random, spine, width, is_sharp))
    return Scene.of(parts)


def tiles(random: Generator, n_rows: int) -> Scene:
    """An even or graded sheet, parted by narrow lanes."""
    rows = random.random((n_rows, 2)) ** random.choice([1, 1, 1.5])
    lane, labels = log_uniform(random, 2, 5) / np.sqrt(n_rows), np.zeros(n_rows, int)
    keep = np.ones(n_rows, bool)
    for new in range(1, int(log_uniform(random, 2, max(3, min(7, n_rows / 150))))):
        inside = labels == np.bincount(labels[keep]).argmax()
        offsets = rows - rows[inside].mean(axis=0)
        across = np.abs(offsets).max(axis=1) if random.random() < 0.25 else offsets[:, new % 2]
        across = across - np.quantile(across[inside], random.uniform(0.35, 0.65))
        keep &= ~inside | (np.abs(across) > lane / 2)
        labels[inside & (across > 0)] = new
    return Scene(rows[keep], labels[keep] + 1)


def shells(random: Generator, n_rows: int) -> Scene:
    """A sphere or a tube around a core, in space."""
    parts = []
    for index, size in enumerate(split_rows(random, n_rows, int(random.integers(2, 4)))):
        rows = random.standard_normal((size, 3))
        if random.random() < 0.4:
            rows[:, 2] = 0
        rows *= (index + random.random() * 0.2) / np.linalg.norm(rows, axis=1, keepdims=True)
        parts.append(rows + random.normal(0, random.uniform(0.04, 0.16), rows.shape))
    return Scene.of(parts)
