import os

from flowai.base.clock import now_ms


def new_id() -> str:
    """A version 7 UUID. Ids that grow with time keep the inserts into an index together."""
    time, noise = f"{now_ms():012x}", os.urandom(9).hex()
    return f"{time[:8]}-{time[8:]}-7{noise[:3]}-8{noise[3:6]}-{noise[6:]}"
