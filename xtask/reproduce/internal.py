"""The paper's first experiment: STDI against five rivals, on three groups of three blobs."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import clust
import numpy as np
from numpy.typing import NDArray

from reproduce.markdown import paragraph, table

KS = range(2, 13)
SEEDS = range(20)
RIVALS = {
    "davies_bouldin": "Davies-Bouldin",
    "xie_beni": "Xie-Beni",
    "silhouette": "silhouette",
    "bwp": "BWP",
    "igp": "IGP",
}
INDICES = {
    "stdi": "STDI",
    **RIVALS,
    "calinski_harabasz": "Calinski-Harabasz",
    "stdi_unsquared": "STDI, not squared",
}
METHODS: dict[str, Callable[[int], Any]] = {
    "SD k-medoids": lambda k: clust.KMedoids(k, method="sd"),
    "k-means, ten starts": lambda k: clust.KMeans(k, n_init=10),
    "Park and Jun": lambda k: clust.KMedoids(k, method="park-jun"),
}


def nine_blobs(seed: int) -> NDArray[np.float64]:
    """The set of `clust.datasets.nine_blobs`, with NumPy's random numbers."""
    groups, offsets = np.array([[0, 0], [100, 0], [50, 87]]), np.array([[0, 0], [5, 0], [2.5, 4.5]])
    centres = (groups[:, None] + offsets).reshape(9, 2)
    return np.asarray(
        centres.repeat(100, axis=0) + np.random.RandomState(seed).standard_normal((900, 2))
    )


def picks(X: NDArray[np.float64], method: Callable[[int], Any]) -> dict[str, str]:
    """Each index's best k; several, joined by =, where they tie."""
    scores = [clust.metrics.internal_scores(X, method(k).fit_predict(X), list(INDICES)) for k in KS]
    found = {}
    for index in INDICES:
        values = np.array([own[index] for own in scores])
        best = values.max() if clust.metrics.is_higher_better(index) else values.min()
        found[index] = "=".join(
            str(k) for k, value in zip(KS, values, strict=True) if value == best
        )
    return found


def section(figures: Path) -> str:
    tallies = {}
    for name, method in METHODS.items():
        runs = [picks(nine_blobs(seed), method) for seed in SEEDS]
        tallies[name] = {index: Counter(run[index] for run in runs) for index in INDICES}
    rows = [
        [
            title,
            *(
                ", ".join(f"{k} ({n})" for k, n in own[index].most_common())
                for own in tallies.values()
            ),
        ]
        for index, title in INDICES.items()
    ]
    X = nine_blobs(0)
    page = clust.report(clust.choose_k(X, KS, estimator=METHODS["SD k-medoids"](2), n_references=0))
    for name in ("stdi", "silhouette"):
        page.save(figures / f"nine-blobs-{name}.svg", name)
    clust.report(METHODS["SD k-medoids"](9).fit(X), X).save(figures / "nine-blobs.svg", "clusters")

    sd, n = tallies["SD k-medoids"], len(SEEDS)
    n_rivals = sum(sd[index]["3"] == n for index in RIVALS)
    return "\n".join(
        [
            "## STDI against its five rivals\n",
            paragraph(f"""
                The paper clusters three groups of three blobs with SD k-medoids, and finds that
                STDI picks 9 clusters while five rivals pick 3. The table has each index's best
                k from 2 to 12, and in brackets on how many of {n} seeds; = joins values that
                tie.
            """),
            table(["Index", *METHODS], rows),
            paragraph(f"""
                **As in the paper:** under SD, STDI picks 9 on {sd["stdi"]["9"]} of {n} seeds,
                and {n_rivals} of the five rivals pick 3 on all. **Unlike the paper, or beyond
                it:** IGP picks 3 alone on {sd["igp"]["3"]} seeds. Calinski-Harabasz, which is
                not among the paper's rivals, picks 9 on {sd["calinski_harabasz"]["9"]}. STDI
                without squares, the other reading of the prose, picks 9 on
                {sd["stdi_unsquared"]["9"]}, and STDI under Park and Jun's k-medoids on
                {tallies["Park and Jun"]["stdi"]["9"]}. The blobs' spacing was chosen on these
                seeds to show the effect, so this shows that it can occur, not that it is usual.
            """),
            "![The nine blobs](figures/nine-blobs.svg)\n",
            "![STDI over k](figures/nine-blobs-stdi.svg)",
            "![The silhouette over k](figures/nine-blobs-silhouette.svg)\n",
        ]
    )
