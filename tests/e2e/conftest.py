import sys

import pytest

from tests.e2e.stock import output
from tests.plugin.harness import CHECKOUT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", directory, CHECKOUT)
    [built] = directory.iterdir()
    return built
