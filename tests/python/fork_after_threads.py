"""Forks once the pool's threads have started, and again while they are at work.

test_package.py runs it in a new process, since APL_THREADS is read at the import.
"""

import multiprocessing
import os
import threading

import numpy

from ravel_apl import APL

apl = APL()
sum_of_sines = apl.fn("{+/1○⍵}")
numbers = numpy.arange(1e6)


def count_threads():
    return len(os.listdir("/proc/self/task"))


def compute(_=None):
    """The answer, and how many threads were started for it."""
    before = count_threads()
    return sum_of_sines(numbers), count_threads() - before


def compute_in_children():
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        return pool.map_async(compute, range(4), chunksize=1).get(timeout=300)


def keep_busy(started, stop):
    other = APL()
    while not stop.is_set():
        other.eval("+/1○⍳1E6")
        started.set()


def main():
    total, workers = compute()
    assert workers == int(os.environ["APL_THREADS"]) - 1, workers
    assert compute_in_children() == [(total, workers)] * 4

    started, stop = threading.Event(), threading.Event()
    thread = threading.Thread(target=keep_busy, args=(started, stop), daemon=True)
    thread.start()
    started.wait()
    assert compute_in_children() == [(total, workers)] * 4
    stop.set()
    thread.join()
    assert compute()[0] == total


if __name__ == "__main__":
    main()
