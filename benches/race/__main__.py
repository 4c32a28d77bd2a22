"""Runs the jobs and prints each contestant's time, memory, check value and ratio."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from race.job import TARGET, Case, Contestant, Job, MissingError, Rust
from race.jobs import all_jobs
from race.record import Result, rivals, save, table, void

THREAD_SETTINGS = ("RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def run(job: Job, contestant: Contestant, case: Case, options: argparse.Namespace) -> Result | None:
    command: list[str | Path]
    if isinstance(contestant, Rust):
        command = [TARGET / "release" / "racer", contestant.entry, case.path]
    else:
        command = [sys.executable, "-m", "race.measure", job.name, contestant.name, case.folder]
    environment = os.environ | dict.fromkeys(THREAD_SETTINGS, str(options.threads))
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=options.timeout
        )
    except subprocess.TimeoutExpired:
        print(f"  {contestant.name:<22}over {options.timeout:g} s")
        return None
    if done.returncode != 0:
        print(f"  {contestant.name:<22}failed: {(done.stderr.splitlines() or ['?'])[-1]}")
        return None
    return Result(contestant, **json.loads(done.stdout.splitlines()[-1]))


def report(job: Job, results: list[Result]) -> None:
    for result in results:
        verdicts = []
        if result in void(job, results) and result.contestant.role != "approximate":
            verdicts.append("VOID: the check differs")
        elif result.contestant.role == "ours":
            for best, target in rivals(job, results):
                ratio = best.seconds / result.seconds
                miss = f" (MISSES {target:g}x)" if ratio < target else ""
                verdicts.append(f"{ratio:.1f}x {best.contestant.name}{miss}")
        memory = "?" if result.bytes is None else f"{result.bytes / 2**20:.1f}"
        figures = f"{1000 * result.seconds:>10.3f} ms{memory:>8} MiB{result.check:>17.9g}"
        print(f"  {result.contestant.name:<22}{figures}  {', '.join(verdicts)}".rstrip())


def race(job: Job, options: argparse.Namespace) -> None:
    print(f"{job.name} (target {job.target:g}x)", flush=True)
    with tempfile.TemporaryDirectory(dir=TARGET) as folder:
        try:
            case = Case.write(Path(folder), job.arrays(), job.params)
            if job.write_files:
                job.write_files(case)
        except MissingError as error:
            print(f"  skipped: {error}")
            return
        chosen = [entry for entry in job.contestants if re.search(options.who, entry.name)]
        results = [result for entry in chosen if (result := run(job, entry, case, options))]
    report(job, results)
    save(job, results)


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regex for the jobs' names")
    parser.add_argument("--who", default="", help="a regex for the contestants' names")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for everyone")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one contestant")
    parser.add_argument("--list", action="store_true", help="only name the jobs")
    parser.add_argument("--table", action="store_true", help="only print the latest results")
    options = parser.parse_args()
    jobs = [job for job in all_jobs() if re.search(options.filter, job.name)]
    if not jobs:
        parser.error(f"no job matches {options.filter!r}; --list names them")
    if options.list or options.table:
        print(*(table(jobs) if options.table else (job.name for job in jobs)), sep="\n")
    else:
        for job in jobs:
            race(job, options)


main()
