"""The Jupyter kernel in which `runner` runs notebooks."""

from typing import Any, Self

from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from traitlets import default

# Seconds for the kernel to exit; it is terminated after half of them. It usually takes under one,
# but a busy machine can need more than Jupyter's default, and joblib then warns of leaked folders.
_EXIT_SECONDS = 60.0
_EXIT_SECONDS_AFTER_CTRL_C = 1.0  # the kernel is still running its cell, and cannot exit by itself


class Kernel(AsyncKernelManager):
    """A kernel in this interpreter, whatever the user's `python3` kernelspec says.

    Notebooks take turns in it, so that the libraries load and joblib's workers start only once.
    """

    _client: AsyncKernelClient | None = None  # that of the latest notebook

    @default("kernel_spec_manager")
    def _no_installed_specs(self) -> KernelSpecManager:
        """With no folder to look in, `python3` means the interpreter that is running."""
        return KernelSpecManager(kernel_dirs=[])

    # Unlike its own base class, an asynchronous manager gives an asynchronous client.
    def client(self, **options: Any) -> AsyncKernelClient:  # type: ignore[override]
        """A new client. papermill opens one for each notebook and leaves it, so close the last."""
        self._close_client()
        self._client = super().client(**options)
        return self._client

    def _close_client(self) -> None:
        if self._client:
            self._client.stop_channels()

    def clear_variables(self) -> None:
        """Clear the last notebook's variables and history."""
        if self._client:
            run_sync(self._client.execute_interactive)("get_ipython().reset()", silent=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.close(_EXIT_SECONDS_AFTER_CTRL_C if error_type is KeyboardInterrupt else _EXIT_SECONDS)

    def close(self, seconds: float = _EXIT_SECONDS) -> None:
        """Let the kernel exit as a script does, so that joblib stops its own processes in order.

        Jupyter's request to shut down first kills the kernel's children. On Windows that takes
        joblib's resource tracker too, and its replacement prints a traceback for each temporary
        folder that it has never heard of.
        """
        if run_sync(self.is_alive)():
            if self._client:
                self._client.execute("get_ipython().ask_exit()", silent=True)
            self.shutdown_wait_time = seconds
            run_sync(self.finish_shutdown)()
        self._close_client()
        run_sync(self.cleanup_resources)()
