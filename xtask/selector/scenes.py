"""The generated data sets: a kind of structure, then the blemishes of real data."""

import numpy as np
from numpy.random import Generator

from selector import blobs, shapes
from selector.records import records
from selector.scene import Scene, log_uniform, rotation


def any_width(random: Generator) -> int:
    return 2 if random.random() < 0.45 else int(log_uniform(random, 1.7, 40))


def structure(random: Generator) -> Scene:
    n_rows = int(log_uniform(random, 80, 10_000 if random.random() < 0.3 else 2000))
    more_rows, draw = max(n_rows, 200), random.random()
    if draw < 0.14:
        return blobs.single(random, n_rows if draw > 0.02 else n_rows // 3, any_width(random))
    if draw < 0.16:
        return Scene.of([shapes.figure(random, more_rows, random.random() < 0.5)])
    if draw < 0.55:
        return blobs.blobs(random, n_rows if draw > 0.19 else n_rows // 2, any_width(random))
    if draw < 0.60:
        return blobs.nested(random, more_rows, max(2, any_width(random) // 2))
    if draw < 0.79:
        return shapes.collage(random, more_rows)
    if draw < 0.92:
        return shapes.layers(random, more_rows)
    return (shapes.tiles if draw < 0.97 else shapes.shells)(random, more_rows)


def add_noise(random: Generator, scene: Scene) -> Scene:
    low, high = scene.rows.min(axis=0), scene.rows.max(axis=0)
    count = int(len(scene.rows) * log_uniform(random, 0.005, 0.2)) + 1
    margin = (high - low) * random.choice([0, 0.1, 0.5 if count < 20 else 0.1])
    return scene.with_noise(random.uniform(low - margin, high + margin, (count, len(low))))


def add_bridge(random: Generator, scene: Scene) -> Scene:
    ends = scene.rows[random.integers(len(scene.rows), size=2)]
    along = random.random((len(scene.rows) // 60 + 3, 1))
    rows = ends[0] + along * (ends[1] - ends[0])
    return scene.with_noise(rows + random.normal(0, 0.01 * scene.rows.std(), rows.shape))


def add_flags(random: Generator, scene: Scene) -> Scene:
    """Yes-or-no columns, of which some follow the clusters. They may be all that does."""
    count, purity = random.integers(1, 16), random.choice([0, 0.6, 0.85])
    typical = random.random((scene.labels.max() + 1, count)) < 0.5
    is_typical = random.random((len(scene.rows), count)) < purity
    chance = random.random(is_typical.shape) < random.uniform(0.2, 0.8, count)
    rows = scene.rows
    if purity > 0.8 and count >= 3 * scene.k and random.random() < 0.6:
        rows = random.standard_normal((len(rows), 2))
    flags = np.where(is_typical, typical[scene.labels], chance)
    return Scene(np.hstack([rows, flags]), scene.labels)


def generate(seed: int) -> Scene:
    random = np.random.default_rng(seed)
    if seed % 7 == 0:
        return records(random)
    scene = structure(random)
    if scene.k > 1 and random.random() < 0.25:
        scene = add_noise(random, scene)
    if scene.k > 1 and random.random() < 0.08:
        scene = add_bridge(random, scene)
    rows = scene.rows / scene.rows.std(axis=0).max()
    if random.random() < 0.08:
        idle = random.normal(0, log_uniform(random, 0.02, 0.3), (len(rows), random.integers(1, 12)))
        rows = np.hstack([rows, idle]) @ rotation(random, rows.shape[1] + idle.shape[1])
    if random.random() < 0.08:
        is_money = random.random(rows.shape[1]) < 0.6
        rows = np.where(is_money, np.exp(rows / rows.std(axis=0) * random.uniform(0.6, 1.3)), rows)
    elif random.random() < 0.12:
        rows = np.round(rows * log_uniform(random, 8, 40))
    if random.random() < 0.12:
        rows = rows * np.exp(random.normal(0, 1.5, rows.shape[1]))
    scene = Scene(rows, scene.labels)
    return add_flags(random, scene) if random.random() < 0.08 else scene
