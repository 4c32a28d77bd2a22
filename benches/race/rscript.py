"""Timing a peer in R, which waits in a process of its own so that its start-up does not count."""

import shutil
import subprocess
from pathlib import Path

from race.job import MissingError, Timed

LOOP = """
requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1))) {{
  if (request == "run") found <- {run}
  cat(if (request == "check") sprintf("%.17g", {check}) else "0", fill = TRUE)
  flush(stdout())
}}
"""


def in_r(folder: Path, package: str, prepare: str, run: str, check: str) -> Timed:
    """Times the R expression `run`. `check` sees its value as `found`. Memory is not measured."""
    if not shutil.which("Rscript"):
        raise MissingError(f"install R and its {package} package")
    script = folder / "peer.R"
    script.write_text(f"library({package})\n{prepare}" + LOOP.format(run=run, check=check))
    pipe = subprocess.PIPE
    process = subprocess.Popen(["Rscript", script], stdin=pipe, stdout=pipe, text=True, cwd=folder)

    def ask(request: str) -> float:
        assert process.stdin and process.stdout
        print(request, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    ask("ready")
    return Timed(lambda: ask("run"), lambda _: ask("check"))
