"""The data of the experiments on external indices."""

import csv
import subprocess
from collections.abc import Iterator
from typing import Any

import clust
import numpy as np
from numpy.typing import NDArray
from sklearn import datasets
from sklearn.preprocessing import minmax_scale

Named = tuple[str, NDArray[Any], NDArray[Any]]

# For each table of R's packages, an expression with the class in its last column.
FROM_R = {
    **{
        name: name
        for name in ["Glass", "Ionosphere", "Sonar", "Vehicle", "Zoo", "PimaIndiansDiabetes"]
    },
    "Vowel": "Vowel[-1]",
    "BreastCancer": "na.omit(BreastCancer[-1])",
    "crabs": "cbind(crabs[4:8], paste(crabs$sp, crabs$sex))",
}


def synthetic(noise: float) -> Iterator[Named]:
    for k in range(2, 7):
        for name, sizes in [("even", [100] * k), ("skewed", [200] + [40] * (k - 1))]:
            yield f"{k} {name}", *clust.datasets.skewed(sizes, noise=noise)


def real() -> Iterator[Named]:
    for name in ["iris", "wine", "breast_cancer"]:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name, minmax_scale(X), y
    for name, expression in FROM_R.items():
        package = "MASS" if name == "crabs" else "mlbench"
        script = f"data({name}, package='{package}'); write.csv({expression}, row.names=FALSE)"
        text = subprocess.check_output(["Rscript", "-e", script], text=True)
        cells = np.array(
            list(csv.reader(text.replace("TRUE", "1").replace("FALSE", "0").splitlines()))[1:]
        )
        yield (
            name,
            minmax_scale(cells[:, :-1].astype(float)),
            np.unique(cells[:, -1], return_inverse=True)[1],
        )
