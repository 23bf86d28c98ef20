"""Hands jobs to workers as they come free."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from multiprocessing.connection import wait
from typing import Any, TypeVar

from glasscore.jobs.result import Result
from glasscore.jobs.worker import Work, Worker, take_ready

Job = TypeVar("Job")

# A launch stops itself at its time limit, and says where it was. Killing is for what that cannot stop.
_SECONDS_FOR_COMPILING = 60


class Pool(ABC):
    """Use it in a `with`, which ends every job that is still running."""

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Result]]:
        """In the order of their ending. A job is drawn only when it can start, so it may depend on earlier results."""
        running = 0
        for job in jobs:
            self._start(job)
            running += 1
            while running >= self._capacity():
                yield self._next_result()
                running -= 1
        for _ in range(running):
            yield self._next_result()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _capacity(self) -> int: ...

    @abstractmethod
    def _start(self, job: Any) -> None: ...

    @abstractmethod
    def _next_result(self) -> tuple[Any, Result]: ...


class ProcessPool(Pool):
    """Its workers are forks, so they start at once, and share what this process has loaded."""

    def __init__(self, work: Work, size: int, limit: float) -> None:
        self._work, self._size, self._limit = work, size, limit
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Any] = {}

    def close(self) -> None:
        workers = (*self._idle, *self._busy)
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()
        self._idle, self._busy = [], {}

    def _capacity(self) -> int:
        return self._size

    def _start(self, job: Any) -> None:
        worker = take_ready(self._idle) or Worker(self._work, self._limit)
        self._busy[worker] = job
        worker.start(job)

    def _next_result(self) -> tuple[Any, Result]:
        most_urgent = min(self._busy, key=lambda worker: worker.deadline)
        patience = most_urgent.seconds_left()
        ready = wait([worker.connection for worker in self._busy], patience) if patience != 0 else []
        worker = next((worker for worker in self._busy if worker.connection in ready), most_urgent)
        result = worker.finish()
        self._idle.append(worker)
        return self._busy.pop(worker), result


def open_pool(work: Work, workers: int, timeout: float, scheduler: str | None = None) -> Pool:
    """`timeout` is that of a launch or a program, or 0. Raises GlasscoreError."""
    limit = timeout and 2 * timeout + _SECONDS_FOR_COMPILING
    if scheduler is None:
        return ProcessPool(work, workers, limit)
    from glasscore.jobs.cluster import ClusterPool

    return ClusterPool(work, scheduler, limit)
