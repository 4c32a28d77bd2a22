"""Seeded data sets with known classes.

Each function returns the rows, class by class, and their classes. `spread` is the standard
deviation of the Gaussian scatter. `noise` adds that share of uniform rows, of class -1.
"""

from collections.abc import Sequence

from ._clust import generate as native
from ._input import Floats, Labels, Seed, as_seed
from .metrics._arguments import as_count

__all__ = ["blobs", "moons", "nine_blobs", "rings", "skewed"]

Sample = tuple[Floats, Labels]


def _make(name: str, counts: Sequence[int], spread: float, noise: float, seed: Seed) -> Sample:
    counts = [as_count(count, "a count") for count in counts]
    sample: Sample = native.sample(name, counts, spread, noise, as_seed(seed))
    return sample


def blobs(
    n_samples: int = 300,
    n_features: int = 2,
    n_clusters: int = 3,
    *,
    spread: float = 1.0,
    noise: float = 0.0,
    random_state: Seed = None,
) -> Sample:
    """Gaussian blobs of equal size, with centres uniform from -10 to 10 in each column."""
    return _make("blobs", [n_samples, n_features, n_clusters], spread, noise, random_state)


def rings(
    n_samples: int = 600,
    n_clusters: int = 2,
    *,
    spread: float = 0.05,
    noise: float = 0.0,
    random_state: Seed = None,
) -> Sample:
    """Concentric rings of equal size, with radii 1, 2, 3 and so on."""
    return _make("rings", [n_samples, n_clusters], spread, noise, random_state)


def moons(
    n_samples: int = 300, *, spread: float = 0.05, noise: float = 0.0, random_state: Seed = None
) -> Sample:
    """Two interlocking half circles of radius 1."""
    return _make("moons", [n_samples], spread, noise, random_state)


def skewed(
    sizes: Sequence[int] = (200, 40, 40),
    *,
    spread: float = 1.0,
    noise: float = 0.0,
    random_state: Seed = None,
) -> Sample:
    """Gaussian blobs of the given sizes, evenly spaced on a circle with neighbours 4 apart."""
    return _make("skewed", sizes, spread, noise, random_state)


def nine_blobs(*, noise: float = 0.0, random_state: Seed = None) -> Sample:
    """Three far groups of three close blobs, 100 rows each."""
    return _make("nine_blobs", [], 1.0, noise, random_state)
