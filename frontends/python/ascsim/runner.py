"""Runs a script or a module as Python would, for tools/command/python.c.

The command passes a directory, the script and its arguments. The directory holds request.json, and
takes answer.json, which says what the exit status and the session's journal cannot.
"""
from __future__ import annotations

import importlib.util
import inspect
import io
import json
import linecache
import os
import runpy
import sys
import traceback
from types import ModuleType, TracebackType
from typing import Any

from . import entries, runtime
from .errors import (CompileError, NoVerdict, SourceError, Unsupported, is_own_file, is_own_module,
                     name_lacked, shown_path)
from .imports import HOME

Json = dict[str, Any]

_LANGUAGES = tuple(os.path.join(HOME, name, "") for name in ("pypto_pro", "tbe", "tilelang"))
_MISUSES = (TypeError, ValueError, AttributeError, LookupError, ArithmeticError)


def _read_lines(path: str) -> list[str]:
    with open(path, "rb") as file:
        data = file.read()
    try:
        return io.StringIO(importlib.util.decode_source(data)).readlines()
    except UnicodeDecodeError as error:
        raise CompileError(f"this is not {error.encoding}; save the file as UTF-8, or start it "
                           "with a line such as `# coding: gbk`", path,
                           data.count(b"\n", 0, error.start) + 1) from None


def _run_script(path: str, as_main: bool) -> dict[str, Any]:
    """The code keeps the path as it was typed, for findings to show."""
    try:
        lines = _read_lines(path)
        code = compile("".join(lines), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise CompileError(error.msg, path, error.lineno or 0) from None
    except (OSError, ValueError) as error:
        raise CompileError(str(error), path) from None
    linecache.cache[path] = (0, None, lines, path)  # with no time it outlasts a change of directory
    module = ModuleType("__main__" if as_main else "__kernels__")
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        if ending.code:
            raise
    return vars(module)


def _run_module(name: str) -> None:
    sys.path[0] = os.getcwd()
    main, spec = name, importlib.util.find_spec(name)
    if spec and spec.submodule_search_locations is not None:
        main += ".__main__"
        spec = importlib.util.find_spec(main)
    if not spec:  # so that it is reported as any other
        raise ModuleNotFoundError(name=main)
    runpy.run_module(name, run_name="__main__", alter_sys=True)


def _plan(request: Json, namespace: dict[str, Any]) -> Json:
    planner = entries.choose(namespace, request["kernel"], request["file"])
    if not planner:
        return {}
    options = entries.Request(request["given"], request["blocks"] or None)
    plan = planner(options)
    arguments = {name: entries.spell(value) for name, value in plan.arguments.items()}
    return {"ir": plan.ir, "blocks": int(plan.blocks), "arguments": arguments,
            "taken": dict.fromkeys(options.taken, True)}


def _note_unlaunched() -> None:
    """The verdict says nothing of these, which is easy to overlook."""
    print(end="", flush=True)
    for name, file, line in dict.fromkeys(runtime.unlaunched.values()):
        print(f"{shown_path(file)}:{line}: note: {name} was compiled here, but this process never "
              "launched it, so it is not checked", file=sys.stderr)


def _serve(request: Json) -> Json:
    if request["save"]:
        runtime.watchers.save_as = (
            lambda kernel: request["save"] if request["kernel"] in (None, kernel) else None)
    if request["module"]:
        _run_module(request["module"])
        return {}
    namespace = _run_script(request["file"], request["as_main"])
    if not os.path.getsize(request["journal"]):
        return _plan(request, namespace)
    _note_unlaunched()
    return {}


def _print_traceback(error: BaseException) -> None:
    """Without the frames that led from us to the script."""
    frames: TracebackType | None = error.__traceback__
    while frames and is_own_file(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames or error.__traceback__)


def _missing(error: ModuleNotFoundError, file: str, line: int) -> SourceError:
    """ascsim lacks a module below a stand-in, and the interpreter any other."""
    if is_own_module(error.name or ""):
        return Unsupported(f"the module {error.name}", file, line)
    lack = f"has no module named {error.name}" if error.name else f"says: {error}"
    advice = "install it there, or choose another interpreter with --python or ASCSIM_PYTHON"
    return CompileError(f"{sys.executable} {lack}; {advice}", file, line)


def _explained(error: Exception, script: str) -> SourceError | None:
    """At the user's innermost line, unless it is the script's own failure. A language that trips
    over its arguments has been misused, and its frames would tell the user nothing."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if frame.filename != inspect.__file__]  # which binds arguments for the languages
    users = [frame for frame in frames if not is_own_file(frame.filename)]
    file, line = (users[-1].filename, users[-1].lineno or 0) if users else (script, 0)
    if isinstance(error, ModuleNotFoundError):
        return _missing(error, file, line)
    if name := name_lacked(error):
        return Unsupported(name, file, line)
    if isinstance(error, _MISUSES) and frames[-1].filename.startswith(_LANGUAGES):
        return CompileError(f"{type(error).__name__}: {error}", file, line)
    return None


def _show(error: SourceError) -> Json:
    print(end="", flush=True)
    print(error.describe(), end="", file=sys.stderr)
    if not isinstance(error, (CompileError, NoVerdict)):
        sys.exit(1)
    return {"rejected": isinstance(error, CompileError)}


def _answer(request: Json) -> Json:
    try:
        return _serve(request)
    except runtime.Saved:
        return {}
    except SourceError as error:
        return _show(error)
    except Exception as error:
        if explained := _explained(error, "" if request["module"] else request["file"]):
            return _show(explained)
        _print_traceback(error)
        sys.exit(1)


def main() -> None:
    directory, process = sys.argv[1], os.getpid()
    with open(os.path.join(directory, "request.json"), encoding="utf-8") as file:
        request = json.load(file)
    del sys.argv[:2]
    request["file"] = sys.argv[0]
    answer = _answer(request)
    if os.getpid() == process:  # and not a fork that the script made
        with open(os.path.join(directory, "answer.json"), "w", encoding="utf-8") as file:
            json.dump(answer, file)
