"""Carries the `logging` module's records, and `print`, to the host."""

from __future__ import annotations

import io
import logging
import os
from typing import Any, Callable

LEVELS = {"trace": 0, "debug": 1, "info": 2, "warn": 3, "warning": 3, "error": 4, "critical": 4}

_LONGEST_LINE = 65536


class StormHandler(logging.Handler):
    """Sends log records to the host. Takes a component's `serializer`."""

    def __init__(self, serializer: Any) -> None:
        super().__init__()
        self.serializer = serializer

    def emit(self, record: logging.LogRecord) -> None:
        try:
            level = min(record.levelno // 10, LEVELS["error"])
            self.serializer.log(self.format(record), level)
        except Exception:
            self.handleError(record)


class LogLines(io.RawIOBase):
    """A binary file that logs each line written to it."""

    def __init__(self, log: Callable[[str], None]) -> None:
        self._log = log
        self._unfinished = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        *lines, self._unfinished = (self._unfinished + bytes(data)).split(b"\n")
        for line in lines:
            self._send(line)
        if len(self._unfinished) > _LONGEST_LINE:
            self.end_line()
        return len(data)

    def end_line(self) -> None:
        line, self._unfinished = self._unfinished, b""
        self._send(line)

    def _send(self, line: bytes) -> None:
        if line.strip():
            self._log(line.rstrip(b"\r").decode(errors="backslashreplace"))


def configure(serializer: Any, conf: dict[str, Any], **names: Any) -> logging.Logger:
    """Applies the `pystorm.log.*` settings, and returns the component's logger."""
    handler: logging.Handler = StormHandler(serializer)
    layout = "%(message)s"
    if conf.get("pystorm.log.path"):
        from logging.handlers import RotatingFileHandler

        default = "pystorm_{topology_name}_{component_name}_{task_id}_{pid}.log"
        name = conf.get("pystorm.log.file", default).format(**names)
        handler = RotatingFileHandler(
            os.path.join(conf["pystorm.log.path"], name),
            maxBytes=conf.get("pystorm.log.max_bytes", 1_000_000),
            backupCount=conf.get("pystorm.log.backup_count", 10),
        )
        layout = "%(asctime)s - %(name)s - %(levelname)s - %(message)s"
    wanted = "debug" if conf.get("topology.debug") else str(conf.get("pystorm.log.level")).lower()
    level = 10 * max(LEVELS.get(wanted, LEVELS["info"]), LEVELS["debug"])
    handler.setLevel(level)
    handler.setFormatter(logging.Formatter(conf.get("pystorm.log.format", layout)))
    logging.getLogger().addHandler(handler)
    logger = logging.getLogger(f"conch.component.{names['component_name']}")
    logger.setLevel(level)
    return logger
