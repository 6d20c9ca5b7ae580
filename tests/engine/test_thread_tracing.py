"""The trace function of every thread. It has a process of its own, as an audit hook stays."""

import subprocess
import sys

PROGRAM = """
import sys, threading, time
from studio.engine.stepping.lines.threads import AllThreads

def ours(*event): ...
def earlier(*event): ...

sys.addaudithook(lambda event, _: event == "sys.settrace" and time.sleep(0.005))
threading.settrace(earlier)
seen, go_on = [], threading.Event()
started = threading.Event()
old = threading.Thread(target=lambda: started.set() or go_on.wait() and seen.append(sys.gettrace()))
old.start()
started.wait()

tracing = AllThreads()
tracing.trace(ours)
new = [threading.Thread(target=lambda: seen.append(sys.gettrace())) for _ in range(5)]
starters = [threading.Thread(target=thread.start) for thread in new]
for thread in starters:
    thread.start()
go_on.set()
for thread in (*starters, *new, old):
    thread.join()
assert seen == [ours] * 6, seen
tracing.stop()
assert sys.gettrace() is threading.gettrace() is earlier
"""


def test_running_and_new_threads_are_traced_and_then_given_back():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
