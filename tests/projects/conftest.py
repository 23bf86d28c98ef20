import hashlib
import os
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def sample(request):
    """Makes a project of the common sources and one shape's build files.

    Its path is the same on every run, so that the build cache knows it.
    """
    name = hashlib.sha256(request.node.nodeid.encode()).hexdigest()[:8]
    parent = Path(os.environ["GLASSCORE_CACHE_DIR"], "samples", name)

    def make(shape=None, name="project"):
        folder = shutil.copytree(SAMPLES / "common", parent / name)
        if shape:
            shutil.copytree(SAMPLES / shape, folder, dirs_exist_ok=True)
        return folder

    shutil.rmtree(parent, ignore_errors=True)
    yield make
    shutil.rmtree(parent, ignore_errors=True)
