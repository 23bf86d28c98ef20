"""Jobs on a Dask cluster. Each runs in a child of its worker, so that no job can harm the cluster."""

import contextlib
from typing import Any

import glasscore
from glasscore.findings import GlasscoreError, refusal
from glasscore.jobs.extras import import_extra
from glasscore.jobs.pool import Pool
from glasscore.jobs.result import Result, describe
from glasscore.jobs.worker import Work, Worker, pack, take_ready

_SECONDS_TO_CONNECT = 15
_idle: dict[str, list[Worker]] = {}  # In a Dask worker: the processes that each pool has there


class ClusterPool(Pool):
    def __init__(self, work: Work, address: str, limit: float) -> None:
        distributed = import_extra("distributed", "--scheduler")
        self._work = pack(work, import_extra("cloudpickle", "--scheduler").dumps)
        self._address, self._limit = address, limit
        self._jobs: dict[Any, Any] = {}
        try:
            self._client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise self._trouble(f"cannot be reached: {error}") from None
        self._ended = distributed.as_completed(loop=self._client.loop)
        self._killed_worker = distributed.KilledWorker
        try:
            self._client.wait_for_workers(1, timeout=4 * _SECONDS_TO_CONNECT)
        except distributed.TimeoutError:
            self.close()
            raise self._trouble("has no workers") from None

    def close(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):  # The cluster may be gone
            self._client.run(_release, self._client.id, on_error="ignore")
        self._client.close()

    def _capacity(self) -> int:
        """Asked anew each time, since workers come and go."""
        return max(sum(self._client.nthreads().values()), 1)

    def _start(self, job: Any) -> None:
        # In a closed box, or Dask would take a list or a tuple for a part of its own graph.
        task = _Task(self._client.id, self._work, self._limit, job)
        future = self._client.submit(_run, task, pure=False)
        self._jobs[future.key] = job
        self._ended.add(future)

    def _next_result(self) -> tuple[Any, Result]:
        future = next(self._ended)
        job = self._jobs.pop(future.key)
        try:
            return job, future.result()
        except self._killed_worker:
            return job, Result.of_loss("crash", "each Dask worker that took the job died")
        except Exception as error:
            raise self._trouble(f"could not run a job: {describe(error)}") from None

    def _trouble(self, what: str) -> GlasscoreError:
        advice = "its workers need this version of glasscore, and your files at the same paths"
        return refusal("environment", f"the cluster at {self._address} {what}", advice)


class _Task:
    def __init__(self, pool: str, work: bytes, limit: float, job: Any) -> None:
        self.pool = pool
        self.work, self.limit, self.job = work, limit, job
        self.version = glasscore.__version__


def _run(task: _Task) -> Result:
    if task.version != glasscore.__version__:
        raise RuntimeError(f"a worker has glasscore {glasscore.__version__}, not {task.version}")
    idle = _idle.setdefault(task.pool, [])
    worker = take_ready(idle) or Worker(task.work, task.limit)
    worker.start(task.job)
    result = worker.finish()
    idle.append(worker)
    return result


def _release(pool: str) -> None:
    for worker in _idle.pop(pool, []):
        worker.close()
