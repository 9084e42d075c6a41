"""A program in any language, spoken to over the line protocol. It needs a POSIX system."""

import json
import math
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import psutil

from refboost.conformance.probing.asking import LONGEST_QUOTE, Implementation, NoAnswer
from refboost.conformance.probing.prober import seconds
from refboost.conformance.probing.problem import Problem
from refboost.edges.traces import parse_json
from refboost.values.errors import InputError, shown

MOST_OUTPUT = 2**24
"""Bytes for one answer, on standard output and standard error together."""

_BLOCK = 2**16
_GLANCE = 0.05
_TIME_TO_EXIT = 0.5


class Program(Implementation):
    """A command for `probe`, started without a shell. It may take `startup` seconds to start."""

    def __init__(self, command: Sequence[str | os.PathLike[str]], startup: float = 10) -> None:
        if isinstance(command, str) or not command:
            raise InputError(f"the command must be a list of words, not {shown(command)}")
        self._command = [os.fspath(word) for word in command]
        self._startup = seconds(startup, "startup")
        self._process: _Process | None = None
        # Some programs answer only at the end of their input. So the first problem is followed by
        # that end, and the second shows whether the program can do without.
        self._patience: float | None = None
        self._is_restarted = False

    def __repr__(self) -> str:
        return f"Program({shown(self._command)})"

    def answer(self, problem: Problem, timeout: float) -> Any:
        try:
            line = self._line(json.dumps(problem).encode() + b"\n", timeout)
            try:
                return parse_json(line)
            except InputError as error:
                if line.startswith((b"{", b'[{"')):
                    raise NoAnswer("malformed", f"Its answer is malformed: {error}.") from None
                raise _noise(line) from None
        except BaseException:
            self.close()  # Whatever it says next would be out of step.
            raise

    def _line(self, request: bytes, timeout: float) -> bytes:
        if self._process is not None:
            if line := self._process.exchange(request, timeout, math.inf):
                return line
            self._is_restarted = True
            self.close()
        began = time.monotonic()
        process = self._process = _Process(self._command)
        line = process.exchange(request, self._startup + timeout, self._patience or 0)
        if not line:
            raise process.crash()
        if self._patience is None:
            self._patience = 1 + 2 * (time.monotonic() - began)
        else:
            self._patience = 0 if process.has_no_input else math.inf
        if process.has_no_input:
            process.finish()
            self.close()
        return line

    def notes(self) -> Iterator[str]:
        if self._is_restarted or self._patience == 0:
            yield (
                "It was started anew for each problem. It would get through more if it "
                "read line after line, and flushed its output after each answer."
            )

    def close(self) -> None:
        if self._process is not None:
            self._process.end()
            self._process = None


class _Process:
    """One life of the program, in a process group of its own."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = child = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            raise InputError(f"cannot run {command[0]!r}: {reason.lower()}") from error
        assert child.stdin
        assert child.stdout
        assert child.stderr
        self._stdin, self._stdout, self._stderr = child.stdin, child.stdout, child.stderr
        os.set_blocking(self._stdin.fileno(), False)
        self._selector = selectors.DefaultSelector()
        for stream in self._stdout, self._stderr:
            self._selector.register(stream, selectors.EVENT_READ)
        self._unsent, self._output, self._complaints, self._count = b"", bytearray(), b"", 0

    @property
    def has_no_input(self) -> bool:
        return self._stdin.closed

    def exchange(self, request: bytes, timeout: float, patience: float) -> bytes:
        """The line that answers `request`; empty if the program ends in peace without one.

        After `patience` seconds with no answer, its input is closed.
        """
        self._unsent, self._complaints, self._count = request, b"", 0
        self._selector.register(self._stdin, selectors.EVENT_WRITE)
        began = time.monotonic()
        while b"\n" not in self._output:
            waited = time.monotonic() - began
            if waited > timeout:
                words = f"It hangs: no whole line came within {timeout:g} s."
                raise NoAnswer("hang", words + self._last_words())
            if waited >= patience and not self._unsent:
                self._stdin.close()
            # A process of its own may keep the pipes open after it has gone.
            has_ended = self._child.poll() is not None
            if not self._transfer(0 if has_ended else _GLANCE) and has_ended:
                if self._child.returncode and not self._output:
                    raise self.crash()
                break
        line, _, rest = bytes(self._output).partition(b"\n")
        self._output = bytearray(rest.lstrip())
        if self._unsent:
            self._selector.unregister(self._stdin)
        if self._output and not self.has_no_input:
            raise _noise(bytes(self._output) if line.startswith(b'{"') else line)
        return line

    def finish(self) -> None:
        """Let it end by itself. It may say goodbye, but not give a second answer."""
        deadline = time.monotonic() + _TIME_TO_EXIT
        while self._child.poll() is None and time.monotonic() < deadline:
            self._transfer(_GLANCE)
        self._transfer(0)
        if self._output.startswith(b'{"'):
            raise _noise(bytes(self._output))

    def _transfer(self, wait: float) -> bool:
        """Move whatever is ready through the pipes, and say whether anything was."""
        if not self._selector.get_map():
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(wait)
            return False
        ready = self._selector.select(wait)
        for key, _ in ready:
            if key.fileobj is self._stdin:
                try:
                    self._unsent = self._unsent[os.write(key.fd, self._unsent) :]
                except BrokenPipeError:
                    self._unsent = b""
                block = self._unsent
            else:
                block = os.read(key.fd, _BLOCK)
                self._keep(block, key.fileobj is self._stdout)
            if not block:
                self._selector.unregister(key.fileobj)
        return bool(ready)

    def _keep(self, block: bytes, is_output: bool) -> None:
        self._count += len(block)
        if self._count > MOST_OUTPUT:
            raise NoAnswer("noise", f"It prints over {MOST_OUTPUT:,} bytes for one problem.")
        if is_output:
            self._output += block if self._output else block.lstrip()
        else:
            self._complaints = (self._complaints + block)[-LONGEST_QUOTE:]

    def crash(self) -> NoAnswer:
        status = self._child.returncode
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        words = f"It {'crashes' if status else 'ends'} with {how} before it answers."
        reason = self._last_words()
        return NoAnswer("crash", words + reason, how, may_be_meant=status >= 0 and bool(reason))

    def _last_words(self) -> str:
        lines = self._complaints.decode(errors="replace").strip().splitlines()
        return "\n    ".join([" Its standard error ends:", *lines]) if lines else ""

    def end(self) -> None:
        """Kill its group, and those of its descendants that have left the group."""
        descendants = []
        try:
            if self._child.returncode is None:
                with suppress(psutil.Error):
                    descendants = psutil.Process(self._child.pid).children(recursive=True)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        for each in descendants:
            with suppress(psutil.Error):
                each.kill()
        self._child.wait()
        for held in self._selector, self._stdin, self._stdout, self._stderr:
            held.close()


def _noise(text: bytes) -> NoAnswer:
    quoted = text.partition(b"\n")[0][:100].decode(errors="replace")
    return NoAnswer(
        "noise",
        f"It prints noise: {quoted!r}. Standard output must hold one line of JSON for each "
        "problem; send anything else to standard error.",
    )
