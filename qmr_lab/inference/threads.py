"""Threads for compiled loops, which release the interpreter's lock. No answer depends on their number."""

from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

threads = ThreadPoolExecutor(min(cpu_count() or 1, 4))
