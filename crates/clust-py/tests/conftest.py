import os
import subprocess
import sys
import textwrap

import pytest
from sklearn.datasets import load_iris, make_blobs


@pytest.fixture
def iris():
    return load_iris().data


@pytest.fixture
def blobs():
    return make_blobs(200, 3, centers=4, cluster_std=0.3, random_state=0)[0]


@pytest.fixture
def run_script():
    """Runs Python code in a new interpreter, which must end cleanly, and returns its output."""

    def run(code, **variables):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | variables
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
