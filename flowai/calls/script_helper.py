"""The process in which scripts run, one at a time. It is started by its path and imports nothing of FlowAI.

It reads a request (a line of JSON), writes an empty line to say it has it, then writes the reply (a line of JSON).
It leaves when its input closes, which is also how it learns that its parent has died.
"""

import json
import os
import re
import resource
import signal
import sys
import time
from pathlib import Path
from typing import Any

CPU_SECONDS = 1
MEMORY_MB = 32
MAX_OUTPUT_MIB = 2
_ADDRESS_SPACE_BYTES = 384 << 20
_MAX_MESSAGE_CHARS = 500
_TOO_LARGE = b'{"failure":"scriptTooLarge"}'

# Stack traces give the prelude, `eval` and the script the same file name. Starting far down tells the script's apart.
_LINES_ABOVE = 1000
_CALL_SITE = re.compile(r"\(<input>:(\d{1,9}):\d+\)")
_PARSE_SITE = re.compile(r"at <input>:(\d{1,9})")
# JSON.stringify escapes a surrogate only when it is alone.
_LONE_SURROGATE = re.compile(r"(?<!\\)((?:\\\\)*+)\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
_LIST_OF_STRINGS = re.compile(r'\[(?:"(?:[^"\\]++|\\.)*+",?)*+\]')
_OUT_OF_MEMORY = re.compile(r"InternalError: (out of memory|string too long)|RangeError: string too long")
_THROWS_NULL = re.compile(r"\b(throw|reject)[\s(]*null\b")


def enclose(source: str) -> str:
    """The code that evaluates to the script's function."""
    return "\n" * _LINES_ABOVE + "(function (ctx) {" + source + "\n})"


def main(packages: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # uvloop lets a child inherit its parent's sockets
    # A script's dates read the same on every server.
    os.environ["TZ"] = "UTC"
    time.tzset()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, _ADDRESS_SPACE_BYTES))
    sys.path.append(packages)
    import quickjs

    prelude = quickjs.Context().compile(Path(__file__).with_name("prelude.js").read_text())
    for request in sys.stdin.buffer:
        _write(b"")
        # The kernel ends this process when the time is up. QuickJS's own limit misses a long sort or regex.
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            reply = _reply(_execute(quickjs.Context(), prelude, request.decode()), request)
        except quickjs.JSException as error:  # past the prelude's guard: from a queued job, or with no memory left
            reply = _failure(str(error).partition("\n")[0], _CALL_SITE.findall(str(error)), request)
        except MemoryError:
            reply = b'{"failure":"scriptMemory"}'
        signal.setitimer(signal.ITIMER_PROF, 0)
        _write(reply)


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def _execute(context: Any, prelude: bytes, request: str) -> str:
    context.set_memory_limit(MEMORY_MB << 20)
    finish = context.eval_bytecode(prelude)(request)
    while context.execute_pending_job():
        pass
    # Room to write the report when the script has left its memory full.
    context.set_memory_limit(2 * MEMORY_MB << 20)
    return finish()


def _reply(report: str, request: bytes) -> bytes:
    if len(report) > MAX_OUTPUT_MIB << 20:
        return _TOO_LARGE
    if "\\u" in report:
        report = _LONE_SURROGATE.sub("\\1\ufffd", report)
    state, *lines = report.split("\n")
    if state != "done":
        message, stack = map(json.loads, lines)
        return _failure(message, (_CALL_SITE if state == "threw" else _PARSE_SITE).findall(stack), request)
    variables = ",".join(f"{name}:{_stored(value)}" for name, value in zip(lines[1::2], lines[2::2], strict=True))
    reply = f'{{"returned":{lines[0]},"variables":{{{variables}}}}}'.encode()
    return reply if len(reply) <= MAX_OUTPUT_MIB << 20 else _TOO_LARGE


def _stored(value: str) -> str:
    """The JSON of a variable, from the JSON of the value that the script gave it."""
    if value.startswith('"') or value == "null" or _LIST_OF_STRINGS.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)


def _failure(message: str, stack_lines: list[str], request: bytes) -> bytes:
    code = json.loads(request)["code"]
    lines = (int(number) - _LINES_ABOVE for number in stack_lines)
    # An unclosed brace is noticed on the line that closes the function, which the author did not write.
    last_line = max(1, code.removesuffix("})").rstrip().count("\n") + 1 - _LINES_ABOVE)
    line = next((min(line, last_line) for line in lines if line > 0), None)
    # With no memory left even for an error, QuickJS throws null.
    out_of_memory = _OUT_OF_MEMORY.match(message) or (message == "null" and not _THROWS_NULL.search(code))
    if len(message) > _MAX_MESSAGE_CHARS:
        message = message[:_MAX_MESSAGE_CHARS] + "…"
    failure = "scriptMemory" if out_of_memory else "scriptError"
    return json.dumps({"failure": failure, "message": message, "line": line}).encode()


if __name__ == "__main__":
    main(sys.argv[1])
