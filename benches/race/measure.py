"""Measures one contestant, in a process of its own: ``python -m race.measure JOB NAME FOLDER``."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from race.job import Case, Program, Python
from race.jobs import all_jobs

#: A run this long is steady enough to be timed once.
LONG_RUN = 2.0
#: Shorter runs are repeated for this long, and at least once.
REPEAT_FOR = 0.5


def peak_bytes() -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def best_time(run: Callable[[], Any], after_first: Callable[[Any], None]) -> float:
    times: list[float] = []
    while not times or (times[0] < LONG_RUN and (len(times) < 2 or sum(times) < REPEAT_FOR)):
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            after_first(result)
        del result
    return min(times)


def measure_python(contestant: Python, case: Case) -> dict[str, Any]:
    timed = contestant.prepare(case)
    found: dict[str, Any] = {}
    before = None
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
        before = peak_bytes()

    def note(result: Any) -> None:
        found["bytes"] = None if before is None else peak_bytes() - before
        found["check"] = timed.check(result)

    return {"seconds": best_time(timed.run, note), **found}


def measure_program(contestant: Program, case: Case) -> dict[str, Any]:
    command = contestant.command(case)
    found: dict[str, Any] = {}

    def run() -> str:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def note(output: str) -> None:
        unit = 1 if sys.platform == "darwin" else 1024
        found["bytes"] = unit * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        found["check"] = contestant.check(case, output)

    return {"seconds": best_time(run, note), **found}


def main(job_name: str, name: str, folder: str) -> None:
    (job,) = (job for job in all_jobs() if job.name == job_name)
    (contestant,) = (entry for entry in job.contestants if entry.name == name)
    case = Case(Path(folder))
    if isinstance(contestant, Python):
        print(json.dumps(measure_python(contestant, case)))
    elif isinstance(contestant, Program):
        print(json.dumps(measure_program(contestant, case)))


if __name__ == "__main__":
    main(*sys.argv[1:])
