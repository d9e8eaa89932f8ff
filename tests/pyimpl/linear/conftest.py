import pytest

import pyimpl


@pytest.fixture
def hitters():
    return pyimpl.dataset("Hitters").dropna()
