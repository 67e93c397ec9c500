"""Give orders to a host, through a plan that takes them from its command line."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ORDERS = Path(__file__).parents[1] / "programs/orders.flang"
MISSING = "no such file or directory"


@dataclass
class Host:
    command: list
    directory: Path

    def run(self, *orders, variables=None, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        if "stdin" not in streams:
            streams.setdefault("input", b"")
        environment = os.environ | (variables or {})
        command = [*self.command, *orders]
        return subprocess.run(
            command, cwd=self.directory, env=environment, timeout=60, check=False, **streams
        )

    def responses(self, *orders, **options):
        ended = self.run(*orders, **options)
        assert (ended.returncode, ended.stderr) == (0, b"")
        return ended.stdout.decode().split("\x1e")[1:-1]

    def expect(self, *exchanges, **options):
        """Each exchange is an order and the response that it must get."""
        orders = [order for order, _ in exchanges]
        assert list(zip(orders, self.responses(*orders, **options), strict=True)) == list(exchanges)


def failure(code, message):
    return f"Failure|FLANG_IO_{code}|{message}"
