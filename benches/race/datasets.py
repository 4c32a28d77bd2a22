"""The race's inputs: real data from packages, and seeded synthetic data. All are float64."""

import functools
import gzip
import io
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np

from race.job import TARGET, Array, MissingError

FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")


def cached(make: Callable[[], Array]) -> Callable[[], Array]:
    @functools.wraps(make)
    def load() -> Array:
        path = TARGET / "race" / f"{make.__name__}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, make())
        return np.ascontiguousarray(np.load(path), dtype=np.float64)

    return load


def noise(n_rows: int, n_columns: int) -> Array:
    return np.random.default_rng(0).standard_normal((n_rows, n_columns))


def blobs(n_rows: int, n_columns: int, n_blobs: int) -> Array:
    random = np.random.default_rng(1)
    centres = random.uniform(-10, 10, (n_blobs, n_columns))
    return np.asarray(centres[random.integers(n_blobs, size=n_rows)] + noise(n_rows, n_columns))


def iris() -> Array:
    path = Path(__file__).parents[2] / "fixtures" / "iris.csv"
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(4))


def photograph(name: str) -> Array:
    import skimage.data

    return np.asarray(getattr(skimage.data, name)())


@cached
def pixels() -> Array:
    """502,144 colours of two of scikit-image's photographs; many are repeated."""
    return np.concatenate([photograph(name).reshape(-1, 3) for name in ("astronaut", "coffee")])


@cached
def patches() -> Array:
    """Every 4 by 4 colour patch of a photograph: 133,056 rows of 48."""
    windows = np.lib.stride_tricks.sliding_window_view(photograph("chelsea"), (4, 4, 3))
    return windows.reshape(-1, 48)


@cached
def fashion() -> Array:
    """Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017): 60,000 rows of 784."""
    if not FASHION.exists():
        raise MissingError("install Debian's dataset-fashion-mnist")
    return np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16).reshape(
        -1, 784
    )


@cached
def fashion50() -> Array:
    """Its first 50 principal components."""
    centred = fashion()
    centred -= centred.mean(axis=0)
    return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-51:-1])


def mlbench(name: str) -> Array:
    """The numeric columns of a table of R's mlbench package."""
    script = f"""data({name}, package="mlbench")
        write.table(Filter(is.numeric, {name}), row.names=FALSE, col.names=FALSE)"""
    if shutil.which("Rscript"):
        done = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True)
        if done.returncode == 0:
            return np.loadtxt(io.StringIO(done.stdout))
    raise MissingError("install R and its mlbench package")


@cached
def shuttle() -> Array:
    """58,000 rows of 9, with far outliers."""
    return mlbench("Shuttle")


@cached
def letters() -> Array:
    """20,000 rows of 16 small integers."""
    return mlbench("LetterRecognition")


@cached
def satellite() -> Array:
    """6,435 rows of 36."""
    return mlbench("Satellite")
