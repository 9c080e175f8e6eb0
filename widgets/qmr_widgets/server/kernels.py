"""A kernel for each open page, handed out warm and taken back when the page has gone."""

import asyncio
from collections import deque
from datetime import UTC, datetime
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import Int, default

STARTUP = [
    "--IPKernelApp.exec_lines=import qmr_widgets.server.warm as _warm; _warm.warm_kernel()",
    "--HistoryManager.enabled=False",
]
REFILL_DELAY = 2  # seconds that a page has the processor to itself before the next kernel starts


class OwnPython(KernelSpecManager):
    """Kernels run the Python that QMR Lab is installed in, whatever other kernels the user has."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


class WarmKernels(AsyncMappingKernelManager):
    """Keeps spare kernels that suit any page. Voila's own preheating would keep some for every notebook."""

    spares = Int(2, config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._spare: deque[str] = deque()
        self._starting = 0

    @property
    def in_use(self) -> int:
        return len(self) - len(self._spare)

    async def refill(self, delay: float = 0) -> None:
        self._starting += (missing := self.spares - len(self._spare) - self._starting)
        await asyncio.sleep(delay)
        for _ in range(missing):
            try:
                self._spare.append(await self._start())
            finally:
                self._starting -= 1

    async def start_kernel(self, **_: Any) -> str:  # type: ignore[override]
        kernel_id = self._spare.popleft() if self._spare else await self._start()
        self._touch(kernel_id)
        self._refilling = asyncio.create_task(self.refill(REFILL_DELAY))
        return kernel_id

    def notify_disconnect(self, kernel_id: str) -> None:
        """Idle time counts from the loss of the connection, so a quiet tab survives a gap in the Wi-Fi."""
        super().notify_disconnect(kernel_id)
        if kernel_id in self:
            self._touch(kernel_id)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id not in self._spare:
            await super().cull_kernel_if_idle(kernel_id)

    async def _start(self) -> str:
        return await super().start_kernel(kernel_name="python3", extra_arguments=STARTUP)

    def _touch(self, kernel_id: str) -> None:
        kernel: Any = self.get_kernel(kernel_id)
        kernel.last_activity = datetime.now(UTC)
