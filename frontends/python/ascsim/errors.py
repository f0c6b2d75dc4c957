"""What goes wrong with a kernel, at the user's own line.

Uncaught, each is shown as `file:line: error: message` and the source line, with no traceback.
Where no file is given, the place is that of user_place().
"""
from __future__ import annotations

import contextlib
import linecache
import os
import re
import site
import sys
from types import FrameType
from typing import NoReturn

from . import library
from .imports import HOME

_ALSO: dict[type[Exception], type[CompileError]] = {}
_START = os.getcwd()
_INSTALLED = (os.path.dirname(os.__file__), site.getusersitepackages(), *site.getsitepackages())


def is_own_file(file: str) -> bool:
    """Whether it belongs to ascsim or a stand-in, or only runs the with-blocks of one."""
    return file.startswith((HOME + os.sep, "<frozen ")) or file == contextlib.__file__


def shown_path(file: str) -> str:
    """Relative to where ascsim was started, if it lies below."""
    return file[len(_START) + 1:] if file.startswith(_START + os.sep) else file


def user_place() -> tuple[str, int]:
    """The file and line from which the user's code called ours, or that is being read as a kernel,
    whichever is innermost; ("", 0) if there is neither."""
    frame: FrameType | None = sys._getframe()
    while frame and is_own_file(frame.f_code.co_filename):
        if "reader_at_work" in frame.f_code.co_varnames:  # see Reader.guarded
            reader = frame.f_locals["reader_at_work"]
            return reader.source.file, reader.line
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


class SourceError(Exception):
    """The base of the errors that have a place."""

    def __init__(self, message: str, file: str | None = None, line: int = 0) -> None:
        Exception.__init__(self, message)
        self.message = message
        self.file, self.line = user_place() if file is None else (file, line)

    @property
    def place(self) -> str:
        """`file:line: `, or as much of it as is known."""
        line = f":{self.line}" if self.line else ""
        return f"{shown_path(self.file)}{line}: " if self.file else ""

    def __str__(self) -> str:
        return self.place + self.message

    def describe(self) -> str:
        source = linecache.getline(self.file, self.line).strip()
        excerpt = f"{self.line:5} |   {source}\n" if source else ""
        return f"{self.place or 'ascsim: '}error: {self.message}\n{excerpt}"


class CompileError(SourceError):
    """The real compiler would refuse this. Uncaught, it ends the run with status 2."""

    @staticmethod
    def also(kind: type[Exception]) -> type[CompileError]:
        """The subclass that is also what the real package raises, such as ValueError."""
        if kind not in _ALSO:
            _ALSO[kind] = type(kind.__name__, (CompileError, kind), {})
        return _ALSO[kind]


class NoVerdict(SourceError):
    """Something went unchecked, and the session knows."""


class Unsupported(NoVerdict):
    """ascsim lacks `name`. To make one is to give up the verdict, even if it is then caught."""

    def __init__(self, name: str, file: str | None = None, line: int = 0) -> None:
        super().__init__(self.wording(name), file, line)
        library.give_up(str(self))

    @staticmethod
    def wording(name: str) -> str:
        return f"{name} is not supported"


class DeviceError(SourceError, RuntimeError):
    """A launch hung or stopped on an error, which the findings explain."""


class _Lacking(Unsupported, AttributeError):
    pass


def _seeks_submodule() -> bool:
    """`from a import b` asks for the attribute first, and asks again if there is no such module."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(HOME + os.sep):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_name == "_handle_fromlist"


def lacking(module: str, name: str) -> NoReturn:
    """For a module's __getattr__. A script that asks for the name gets no verdict. Installed
    packages, which probe every module for names of their own, are told only that it is absent."""
    if name.startswith("_") or user_place()[0].startswith(_INSTALLED) or _seeks_submodule():
        raise AttributeError(f"module '{module}' has no attribute '{name}'")
    raise _Lacking(f"{module}.{name}")


def is_own_module(name: str) -> bool:
    package = sys.modules.get(name.partition(".")[0])
    return is_own_file(getattr(package, "__file__", None) or "")


def name_lacked(error: Exception) -> str | None:
    """The name, if this is Python's own complaint that a module of ours has no such thing."""
    pattern = (r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"
               if isinstance(error, ImportError)
               else r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'")
    found = re.match(pattern, str(error))
    if found and is_own_module(found["module"]):
        return f"{found['module']}.{found['name']}"
    return None
