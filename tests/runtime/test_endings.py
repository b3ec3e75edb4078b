"""What a process leaves behind when it is interrupted or killed."""

import signal
import subprocess
import sys

import pytest

from lhgudhi._runtime.atomic import replacing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

WRITER = """
import sys
from lhgudhi._runtime.atomic import replacing
with replacing(sys.argv[1]) as file:
    file.write(bytes(100_000))
    print(flush=True)
    input()
"""
# Many short calls that release the GIL, so that one ends while Python shuts down.
CALLER = """
import signal, sys, threading, gudhi
from lhgudhi._runtime.blocks import Work

def calls(_, block):
    tree = gudhi.SimplexTree()
    tree.insert(range(9))
    if block == 0:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    while True:
        tree.compute_persistence()

signal.signal(signal.SIGINT, signal.default_int_handler)
list(Work(n_jobs=int(sys.argv[1])).map("", calls, None, range(2), 2))
"""


def test_the_draft_of_a_killed_writer_goes_and_that_of_a_live_one_stays(tmp_path):
    def write():
        with replacing(tmp_path / "e[1].lhg") as file:
            file.write(b"whole")
        return len(list(tmp_path.iterdir()))

    command = [sys.executable, "-c", WRITER, tmp_path / "e[1].lhg"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert write() == 2
        writer.kill()
    assert write() == 1


@pytest.mark.parametrize("n_jobs", ["1", "2"])
def test_ctrl_c_among_gudhis_calls_is_a_plain_interrupt(n_jobs):
    done = subprocess.run([sys.executable, "-c", CALLER, n_jobs], capture_output=True, text=True)
    assert done.returncode == -signal.SIGINT and done.stderr.endswith("KeyboardInterrupt\n")
