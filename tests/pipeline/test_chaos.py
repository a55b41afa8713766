import subprocess
import sys
from pathlib import Path

from benchmarks.chaos.checker import Damage
from benchmarks.harness import Reply


def test_a_short_chaos_run_does_no_damage():
    command = [sys.executable, "-m", "benchmarks.chaos", "--messages", "1000", "--seconds", "45", "--outage", "5"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "killed Redis" in run.stdout and "stopped PostgreSQL" in run.stdout


def test_the_checker_counts_each_kind_of_damage():
    damage = Damage()
    damage.compare("replies", list("abcde"), list("acbbe"))
    assert damage.counts == {"lost replies": 1, "repeated replies": 1, "reordered replies": 1}


def test_the_checker_forgives_a_repeat_only_of_a_send_that_was_in_flight():
    def sent(id, at):
        return Reply(id="", text=id, at=at, body={"biz_opaque_callback_data": id})

    damage, replies = Damage(), [sent("a", 10), sent("a", 16), sent("b", 30), sent("b", 36)]
    assert damage.without_resends(replies, interruptions=[10.1], confirmed_at={"b": 31}) == ["a", "b", "b"]
    assert damage.resent_in_flight == 1
