import pytest

from escola_tui.runner.process import landlock


@pytest.fixture(autouse=True)
def kernel_that_confines():
    if not landlock.isolates_processes():
        pytest.skip("Linux only, by design: `escola serve` needs Linux 6.12 with Landlock")
