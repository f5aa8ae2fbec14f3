import subprocess
import sys

SOURCE = """
import os, signal, time
from rsa_models.parallel import map_in_processes

offset, parent_id = 10, os.getpid()
print(map_in_processes(lambda item: item + offset, [1, 2, 3], 2), flush=True)
map_in_processes(lambda _: (os.kill(parent_id, signal.SIGKILL), time.sleep(600)), [1, 2], 2)
"""


def test_workers_inherit_closures_and_exit_when_their_parent_is_killed():
    """`run` returns only when every process has closed its standard output."""
    process = subprocess.run([sys.executable, "-c", SOURCE], capture_output=True, text=True, timeout=120)
    assert process.stdout == "[11, 12, 13]\n"
