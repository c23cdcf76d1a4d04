"""Reaching a Dask scheduler whose workers run this Cardhall."""

import contextlib
import logging
import time
from collections.abc import Iterator

import cardhall
from cardhall.support.errors import CardhallError, printable
from cardhall.support.extras import need

WORKER_SECONDS = 60
"""How long a run waits once the cluster has no worker."""

_CONNECT_SECONDS = 10
_RESUME = "a run with --out keeps what is finished, so repeat its command with --resume"
_log = logging.getLogger("cardhall.cluster")


class Scheduler:
    """Its `client`, and the count of its workers' `threads`."""

    def __init__(self, address: str) -> None:
        distributed = need("distributed", extra="cluster")
        logging.getLogger("distributed").setLevel(logging.ERROR)
        try:
            self.client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise CardhallError(
                f"cannot reach a Dask scheduler at {printable(address)}: {error}"
            ) from None
        self._deserted: float | None = None
        try:
            self.threads = self._count_threads()
        except BaseException:
            self.client.close()
            raise

    def _count_threads(self) -> int:
        def installed() -> str:  # local, so that it is sent whole to a worker without Cardhall
            try:
                return str(__import__("cardhall").__version__)
            except ImportError:
                return "none"

        try:
            self.client.wait_for_workers(1, timeout=3 * _CONNECT_SECONDS)
        except TimeoutError:
            raise CardhallError("the Dask scheduler has no workers") from None
        for address, version in self.client.run(installed).items():
            if version != cardhall.__version__:
                raise CardhallError(
                    f"the worker at {address} needs Cardhall {cardhall.__version__}; "
                    f"it has {version}"
                )
        return int(sum(self.client.nthreads().values()))

    def check_for_workers(self) -> None:
        """Dask itself would wait for ever."""
        if self.client.nthreads():
            self._deserted = None
        elif self._deserted is None:
            self._deserted = time.monotonic()
            _log.warning("The cluster has no worker left. Waiting %d s for one.", WORKER_SECONDS)
        elif time.monotonic() - self._deserted > WORKER_SECONDS:
            raise CardhallError(f"the cluster has had no worker for {WORKER_SECONDS} s; {_RESUME}")

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn Dask's failures into one line."""
        try:
            yield
        except CardhallError:
            raise
        except Exception as error:
            raise CardhallError(
                f"the cluster failed: {printable(repr(error))}; {_RESUME}"
            ) from error

    def close(self) -> None:
        self.client.close()
