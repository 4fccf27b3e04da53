import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.assignments.answers import common


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Threaded linear algebra on small matrices crawls when the cores are busy."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def same_luck_in_any_order():
    common.rng.bit_generator.state = np.random.default_rng(0).bit_generator.state
