import numpy as np
import pytest
from numpy.testing import assert_allclose

from parity.comparison.tolerances import OWN_PORTS


@pytest.fixture
def same(r_parity):
    """``candidates`` has an entry for each of the list that ``code`` gives."""

    def check(candidates, code, **inputs):
        flat = f"lapply({{{code}}}, function(v) as.numeric(t(as.matrix(v))))"
        references = r_parity.reference(f"unname({flat})", **inputs)
        for place, (ours, theirs) in enumerate(zip(candidates, references, strict=True)):
            ours, theirs = (np.ravel(np.asarray(v, float)) for v in (ours, theirs))
            noise = 1e-13 * np.nanmax(np.abs(theirs))
            assert ours.shape == theirs.shape, place
            assert_allclose(ours, theirs, 10.0**-OWN_PORTS.digits, noise, err_msg=f"entry {place}")

    return check
