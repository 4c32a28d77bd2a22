"""Threads, forks, interrupts and progress."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from clust import KMeans

# Enough rows to reach the threads.
ROWS = np.random.default_rng(0).standard_normal((30_000, 8))
HOURS_LONG = {"n_clusters": 200, "n_init": 1_000_000, "tol": 0}


def sse(n_jobs=None):
    return KMeans(10, n_init=1, n_jobs=n_jobs).fit(ROWS).inertia_


def test_threads_never_change_the_result():
    with ThreadPoolExecutor(4) as callers:
        assert set(callers.map(sse, [1, 2, 3, -1, -99, None, None])) == {sse()}


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_n_jobs_and_the_environment_set_the_threads(run_script):
    script = """
        import os, clust, numpy
        rows = numpy.random.default_rng(0).random((300_000, 2))
        for n_jobs, n_rows in [(None, 50), (None, None), (5, None), (5, None)]:
            before = len(os.listdir("/proc/self/task"))
            clust.KMeans(3, n_init=1, n_jobs=n_jobs).fit(rows[:n_rows]).predict(rows[:n_rows])
            print(len(os.listdir("/proc/self/task")) - before)
    """
    assert run_script(script, RAYON_NUM_THREADS="3").split() == ["0", "3", "5", "0"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_fit():
    in_parent = sse()
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(sse).get(timeout=60) == in_parent


def test_another_thread_runs_during_a_fit_and_can_interrupt_it(run_script):
    script = f"""
        import signal, threading, clust, numpy
        # A process started in the background inherits SIGINT as ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        rows = numpy.random.default_rng(0).random((30_000, 8))
        model = clust.KMeans(**{HOURS_LONG})
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        try:
            model.fit(rows)
        except KeyboardInterrupt:
            print(hasattr(model, "labels_"), clust.KMeans(3).fit(rows).labels_.max())
    """
    assert run_script(script) == "False 2\n"


def test_the_interpreter_can_end_during_a_fit(run_script):
    script = f"""
        import threading, time, clust, numpy
        rows = numpy.random.default_rng(0).random((30_000, 8))
        threading.Thread(target=clust.KMeans(**{HOURS_LONG}).fit, args=[rows], daemon=True).start()
        time.sleep(0.3)
        print("ended")
    """
    assert run_script(script) == "ended\n"


@pytest.mark.parametrize("n_rows", [50, len(ROWS)])
def test_verbose_shows_progress(capsys, n_rows):
    KMeans(3).fit(ROWS[:n_rows])
    assert capsys.readouterr().out == ""
    KMeans(3, verbose=1).fit(ROWS[:n_rows])
    assert "of at most 300" in capsys.readouterr().out
