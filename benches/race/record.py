"""The latest result of each contestant in each job, and the table of the manual."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from race.job import TARGET, Contestant, Job

FLOOR = 2.0
RECORD = TARGET / "race" / "results.json"


@dataclass(frozen=True)
class Result:
    contestant: Contestant
    seconds: float
    bytes: int | None
    check: float


def void(job: Job, results: list[Result]) -> list[Result]:
    """Those whose check value is too far from the first exact peer's."""
    exact = [result for result in results if result.contestant.role == "exact"]

    def did_the_work(result: Result) -> bool:
        excess = result.check - exact[0].check
        return abs(excess) <= job.tolerance * abs(exact[0].check) or (
            job.lower_is_fine and excess < 0
        )

    return [result for result in results if exact and not did_the_work(result)]


def rivals(job: Job, results: list[Result]) -> Iterator[tuple[Result, float]]:
    """The fastest exact peer and the fastest approximate one, each with the ratio aimed at."""
    exact = [result for result in results if result not in void(job, results)]
    for field, role, target in [(exact, "exact", job.target), (results, "approximate", FLOOR)]:
        if peers := [result for result in field if result.contestant.role == role]:
            yield min(peers, key=lambda peer: peer.seconds), target


def level() -> str:
    return os.environ.get("CLUST_SIMD", "best")


def load() -> dict[str, Any]:
    return dict(json.loads(RECORD.read_text())) if RECORD.exists() else {}


def save(job: Job, results: list[Result]) -> None:
    record = load()
    entries = record.setdefault(level(), {}).setdefault(job.name, {})
    entries |= {own.contestant.name: [own.seconds, own.bytes, own.check] for own in results}
    RECORD.parent.mkdir(exist_ok=True)
    RECORD.write_text(json.dumps(record))


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def line(job: Job, results: list[Result]) -> str:
    ours = [result for result in results if result.contestant.role == "ours"]
    found, own = list(rivals(job, results)), ours[0]
    ratios = []
    for peer, target in found:
        ratio = peer.seconds / own.seconds
        ratios.append(f"**{rounded(ratio)}**" if ratio < target else rounded(ratio))
    memory = [own, *(peer for peer, _ in found[:1])]
    cells = [
        job.name + (" (check differs)" if own in void(job, results) else ""),
        ", ".join(rounded(1000 * result.seconds) for result in ours),
        "; ".join(f"{peer.contestant.name} {rounded(1000 * peer.seconds)}" for peer, _ in found),
        "; ".join(ratios),
        rounded(job.target) if found and job.target else "",
        ", ".join(f"{result.bytes / 2**20:,.0f}" for result in memory if result.bytes is not None),
    ]
    return f"| {' | '.join(cells)} |"


def table(jobs: list[Job]) -> Iterator[str]:
    record = load().get(level(), {})
    yield "| Job | clust, ms | Fastest peer, ms | Ratio | Target | MiB |"
    yield "|---|--:|---|--:|--:|--:|"
    for job in jobs:
        entries = record.get(job.name, {})
        results = [
            Result(own, *entries[own.name]) for own in job.contestants if own.name in entries
        ]
        if any(result.contestant.role == "ours" for result in results):
            yield line(job, results)
