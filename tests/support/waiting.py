import time


def eventually(check, seconds=30):
    """Polls until `check` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value
