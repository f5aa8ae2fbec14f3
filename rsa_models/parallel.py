"""A parallel map over objects that cannot be pickled, such as fits and figures."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from threading import Thread
from typing import Any

_tasks: list[Callable[[int], Any]] = []  # A forked process inherits this list.


def _start_parent_watchdog() -> None:
    """Exit when the parent process does. A worker would otherwise wait forever for tasks from a killed parent."""

    def wait_for_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    Thread(target=wait_for_parent, daemon=True).start()


def _run_task(index: int) -> Any:
    return _tasks[-1](index)


def map_in_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], cores: int
) -> list[Result]:
    """Return `function` of each item. Only the results are pickled.

    With several `cores` this forks, so no other thread may be running.
    """
    if min(cores, len(items)) < 2:
        return list(map(function, items))
    _tasks.append(lambda index: function(items[index]))
    try:
        with ProcessPoolExecutor(
            min(cores, len(items)), multiprocessing.get_context("fork"), _start_parent_watchdog
        ) as executor:
            return list(executor.map(_run_task, range(len(items))))
    finally:
        _tasks.pop()
