"""Run each lesson once, and keep its kernel, so that a reload finds the explorers as they were."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client import KernelManager
from jupyter_client.kernelspec import find_kernel_specs
from jupyter_core.utils import ensure_async
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from jupyter_server.utils import ApiPath
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from classroom.errors import CommandError

CELL_SECONDS = 300


@dataclass(frozen=True)
class Run:
    source: bytes
    notebook: NotebookNode
    kernel_id: str


class Runs:
    def __init__(self, kernels: MappingKernelManager) -> None:
        self._kernels = kernels
        self._runs: dict[Path, Run] = {}
        self._turns: dict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def current(self, lesson: Path) -> Run:
        """The run of the file as it now is. Raises `CommandError` if it cannot be read or run."""
        async with self._turns[lesson]:
            source, earlier = lesson.read_bytes(), self._runs.get(lesson)
            if earlier and earlier.kernel_id in self._kernels:
                kernel = self._kernels.get_kernel(earlier.kernel_id)
                if earlier.source == source and await ensure_async(kernel.is_alive()):
                    return earlier
                await ensure_async(self._kernels.shutdown_kernel(earlier.kernel_id, now=True))
            self._runs[lesson] = await self._run(source)
            return self._runs[lesson]

    async def _run(self, source: bytes) -> Run:
        try:
            notebook = nbformat.reads(source.decode("utf-8-sig"), as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise CommandError(f"The file cannot be read as a notebook.\n\n{error}") from error
        wanted = notebook.metadata.get("kernelspec", {}).get("name")
        known = find_kernel_specs()
        kernel_id = await self._kernels.start_kernel(
            path=ApiPath(""), kernel_name=wanted if wanted in known else None
        )
        kernel = self._kernels.get_kernel(kernel_id)
        kernel.stop_restarter()  # it would come back empty, and pass for the one that ran
        try:
            await _execute(notebook, kernel)
        except CommandError:
            await ensure_async(self._kernels.shutdown_kernel(kernel_id, now=True))
            raise
        return Run(source, notebook, kernel_id)


async def _execute(notebook: NotebookNode, kernel: KernelManager) -> None:
    client = NotebookClient(notebook, km=kernel, timeout=CELL_SECONDS, coalesce_streams=True)
    channels = await client.async_start_new_kernel_client()
    try:
        for index, cell in enumerate(notebook.cells):
            await client.async_execute_cell(cell, index)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
        raise CommandError(f"A cell failed with {cause}\n\n{cell.source}") from error
    except CellTimeoutError as error:
        raise CommandError(f"A cell ran for over {CELL_SECONDS} s.\n\n{cell.source}") from error
    except DeadKernelError as error:
        raise CommandError(f"A cell stopped Python.\n\n{cell.source}") from error
    finally:
        channels.stop_channels()
