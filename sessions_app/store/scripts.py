from pathlib import Path
from typing import Any

from flowai.base.redis import Script

_LUA = Path(__file__).parent / "lua"


def script(name: str, returns: Any, folder: Path = _LUA) -> Script:
    return Script(_LUA / "shared.lua", folder / f"{name}.lua", returns=returns)
