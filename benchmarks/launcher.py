"""`launcher.py FD COMMAND...` runs a command, and writes its cost and exit code to the file descriptor.

A process counts the memory of the one that started it, so this one imports next to nothing.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds, cpu_seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
figures = seconds, usage.ru_maxrss / 1024, cpu_seconds, os.waitstatus_to_exitcode(status)
os.write(int(sys.argv[1]), " ".join(map(str, figures)).encode())
