"""What a fit reports while it runs, and its display on the standard error stream."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from rich import progress as bars
from rich.console import Console

LOG_INTERVAL_SECONDS = 30


class Progress:
    """Receives a task's progress, and ignores it."""

    def log_message(self, message: str) -> None:
        """Report an event, such as a restart."""

    def update_step(self, step: str, finished_share: float) -> None:
        """Report how much of the present step is done. The share falls if the step turns out to be longer."""


class Display:
    """A progress bar for each running task in a terminal. Anywhere else, a line every `LOG_INTERVAL_SECONDS`."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._bars: bars.Progress | None = None

    def print_message(self, label: str, message: str) -> None:
        sys.stderr.write(f"{label}: {message}\n")  # While bars are shown, rich prints this above them.

    def add_bar(self, label: str) -> tuple[bars.Progress, bars.TaskID]:
        with self._lock:
            if self._bars is None:
                columns = [
                    bars.TextColumn("{task.description}: {task.fields[step]}", markup=False),
                    *(bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()),
                ]
                console = Console(stderr=True, soft_wrap=True)
                self._bars = bars.Progress(*columns, console=console, transient=True, refresh_per_second=4)
                self._bars.start()
            return self._bars, self._bars.add_task(label, total=1, step="")

    def remove_bar(self, task_id: bars.TaskID) -> None:
        with self._lock:
            assert self._bars is not None
            self._bars.remove_task(task_id)
            if not self._bars.tasks:
                self._bars.stop()
                self._bars = None

    @contextmanager
    def track_task(self, label: str) -> Iterator[Progress]:
        """Yield the receiver of one task's progress. Its bar appears with its first step."""
        task = _DisplayedTask(self, label)
        try:
            yield task
        finally:
            if task.bar:
                self.remove_bar(task.bar[1])


class _DisplayedTask(Progress):
    def __init__(self, display: Display, label: str) -> None:
        self._display, self._label = display, label
        self._step, self._finished_share, self._last_line_time = "", 0.0, time.monotonic()
        self.bar: tuple[bars.Progress, bars.TaskID] | None = None

    def log_message(self, message: str) -> None:
        self._display.print_message(self._label, message)

    def update_step(self, step: str, finished_share: float) -> None:
        if sys.stderr.isatty():
            all_bars, task_id = self.bar = self.bar or self._display.add_bar(self._label)
            if step != self._step or finished_share < self._finished_share:  # The earlier rate no longer applies.
                all_bars.reset(task_id, completed=finished_share, step=step)  # type: ignore[arg-type]
            all_bars.update(task_id, completed=finished_share)
        elif time.monotonic() - self._last_line_time > LOG_INTERVAL_SECONDS:
            self._last_line_time = time.monotonic()
            self.log_message(f"{step}, {finished_share:.0%} done")
        self._step, self._finished_share = step, finished_share


SILENT = Progress()
DISPLAY = Display()
