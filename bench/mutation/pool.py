"""Runs jobs in forked processes, none of which lives longer than TIME_LIMIT.

A process takes one job after another, so that few CUDA contexts are made. The process that forks them must
not have used CUDA.
"""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

TIME_LIMIT = 20
LAST_START = 6  # A process older than this takes no more jobs, so that each has most of the limit.
MOST_RETRIES = 16  # More failures than this are no accident, and repeating them would only cost time.

Job = TypeVar("Job")
Result = TypeVar("Result")


class CrashError(Exception):
    """A kernel faulted, which leaves its process's context useless."""


@dataclass(frozen=True)
class Failure:
    """What a job gives if it does not return."""

    message: str
    is_crash: bool = False
    follows_others: bool = False  # An earlier job in its process may be to blame.


def serve(
    work: Callable[[Job], object], jobs: Sequence[Job], connection: Connection, last_start: float
) -> None:
    # The signal's default action ends the process even within a call to the driver, or without a parent.
    signal.alarm(TIME_LIMIT)
    start = time.monotonic()
    is_last = follows_others = False
    while not is_last and (index := connection.recv()) is not None:
        try:
            result = work(jobs[index])
        except CrashError as error:
            result = Failure(str(error), is_crash=True, follows_others=follows_others)
        except Exception as error:
            result = Failure(f"{type(error).__name__}: {error}")
        is_last = isinstance(result, Failure) or time.monotonic() - start > last_start
        follows_others = True
        connection.send((result, is_last))
    os._exit(0)


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], processes: int, last_start: float = LAST_START
) -> Iterator[tuple[Job, Result | Failure]]:
    """Gives each job with its result, as they finish."""
    context = multiprocessing.get_context("fork")
    waiting = deque(range(len(jobs)))
    busy: dict[Any, tuple[Any, int]] = {}

    def assign(connection: Any, process: Any) -> None:
        index = waiting.popleft() if waiting else None
        if index is not None:
            busy[connection] = process, index
        # If the process has died meanwhile, the next read says so.
        with suppress(OSError):
            connection.send(index)

    while waiting or busy:
        while waiting and len(busy) < processes:
            ours, theirs = context.Pipe()
            process: Any = context.Process(target=serve, args=(work, jobs, theirs, last_start), daemon=True)
            process.start()
            theirs.close()
            assign(ours, process)
        for connection in wait(list(busy)):
            assert isinstance(connection, Connection)
            process, index = busy.pop(connection)
            try:
                result, is_last = connection.recv()
            except (EOFError, OSError):
                process.join(1)
                is_late = process.exitcode == -signal.SIGALRM
                cause = f"ran for {TIME_LIMIT} s" if is_late else f"ended with status {process.exitcode}"
                result, is_last = Failure(f"its process {cause}"), True
            if not is_last:
                assign(connection, process)
            yield jobs[index], result


def run_with_retry(
    work: Callable[[Job], Result], jobs: Sequence[Job], processes: int
) -> Iterator[tuple[Job, Result | Failure]]:
    """As run_all, but what fails without a crash is tried once more, with less beside it on the GPU. A crash
    counts only in a new process."""
    crashed: list[Job] = []
    again: list[Job] = []
    for job, result in run_all(work, jobs, processes):
        if isinstance(result, Failure) and result.follows_others:
            crashed.append(job)
        elif isinstance(result, Failure) and not result.is_crash and len(again) < MOST_RETRIES:
            again.append(job)
        else:
            yield job, result
    yield from run_all(work, crashed, processes, last_start=0)
    yield from run_all(work, again, max(1, processes // 3))
