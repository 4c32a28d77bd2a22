"""Each module here lists its jobs in a function ``jobs()``."""

import importlib
import pkgutil

from race.job import Job


def all_jobs() -> list[Job]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [job for name in names for job in importlib.import_module(f"{__name__}.{name}").jobs()]
