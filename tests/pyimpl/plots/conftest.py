import pytest
from matplotlib.figure import Figure


@pytest.fixture
def ax():
    """Axes that pyplot does not know of, and that must be drawable afterwards."""
    axes = Figure(dpi=30).subplots()
    yield axes
    axes.figure.draw_without_rendering()
