"""Pipeline mode: the stages of one loop, each running some passes behind the one before.

A beat is one pass of that loop, counted on through the loops around it. In beat b, a stage with
delay d works on task b - d, with the arguments that beat b - d left in a ring. Further beats after
the outermost loop finish the last tasks. frontends/tile/pypto/stages.c adds the flags.
"""
from __future__ import annotations

import ast
import contextlib
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, NoReturn

from ascsim import ir, reader, scalars
from ascsim.scalars import Expr, Value

from ._errors import is_known
from ._flow import Names, assigned, statements_in
from ._reader import KernelReader
from ._structs import Struct, StructArray
from ._tiles import Tile
from ._writer import CUBE, Gap, Writer
from .runtime.pipeline import PipelineConfig


@dataclass
class _Stage:
    section: ast.With
    call: ast.Call
    core: str
    delay: int
    fetchers: list[Callable[[Value], Any] | None] = field(default_factory=list)  # by argument


class PipelineReader(KernelReader):
    """Reads the kernel's own function."""

    def __init__(self, program: Writer, source: reader.Source, config: PipelineConfig) -> None:
        super().__init__(program, source)
        self.config = config
        self.main: ast.For | None = None  # the loop with the stages
        self.stages: list[_Stage] = []
        self.beat: scalars.Var | None = None
        self.rings = self.snapshot = Gap()
        self.snapshot_names: Names = {}
        self.kept: dict[str, Callable[[Value], Any]] = {}
        self.in_main = False
        self.main_branches = self.ring_size = 0

    def refuse(self, node: ast.AST, message: str) -> NoReturn:
        self.move_to(node)
        reader.Reader.error(self, message)

    def stage_call(self, node: ast.stmt) -> ast.Call | None:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and \
                isinstance(node.value.func, ast.Name) and \
                getattr(self.names.get(node.value.func.id), "pipeline_stage", False):
            return node.value
        return None

    def stage_calls(self, block: list[ast.stmt]) -> list[ast.Call]:
        """Those in the block and its sections, but not in its loops."""
        calls: list[ast.Call] = []
        for node in statements_in(block):
            calls += self.stage_calls(node.body) if isinstance(node, ast.With) else \
                filter(None, [self.stage_call(node)])
        return calls

    def read_kernel(self) -> None:
        super().read_kernel()
        if self.main is None:
            self.refuse(self.source.tree, "pipeline mode needs a for loop that calls a "
                                          "@pl.pipeline.stage function within a section")

    def read_For(self, node: ast.For) -> None:
        inner = [loop for loop in ast.walk(node)
                 if isinstance(loop, ast.For) and self.stage_calls(loop.body)]
        if inner and self.main is None:
            self.main = inner[0]
            self.read_outermost(node, self.main)
        elif node is self.main:
            self.read_main(node)
        else:
            super().read_For(node)

    def read_outermost(self, node: ast.For, main: ast.For) -> None:
        w = self.program
        self.ring_size = 2 + len(self.stage_calls(main.body)) * self.config.preload
        with w.scope("pipeline"):
            self.beat, self.rings = w.var("beat", "s64", 0), w.gap()
            self.read_For(node)
            self.move_to(main)
            tasks = w.let("tasks", self.beat)
            with w.loop("beat", tasks, tasks + max(stage.delay for stage in self.stages)) as beat:
                for stage in self.stages:
                    if stage.delay:
                        self.run(stage, beat, tasks)

    def read_main(self, node: ast.For) -> None:
        step = self.eval(node.iter).step
        if is_known(step) and step < 0:
            self.refuse(node, "in pipeline mode, the loop with the stages must step forwards")

        def body() -> None:
            assert self.beat is not None
            self.stages, self.kept = [], {}
            self.in_main, self.main_branches = True, self.branches
            self.read_block(node.body)
            self.in_main = False
            self.program.set(self.beat, self.beat + 1)

        self.read_range_loop(node, body)
        if not self.stages:
            self.refuse(node, "in pipeline mode, this loop must call a stage")

    def read_Expr(self, node: ast.Expr) -> None:
        if self.in_main and self.stage_call(node):
            self.refuse(node, "section rule: in pipeline mode, a stage is called directly inside "
                              "pl.section_cube() or pl.section_vector(), one in each")
        super().read_Expr(node)

    def read_With(self, node: ast.With) -> None:
        calls = self.stage_calls(node.body) if self.in_main else []
        if len(calls) > 1 or any(isinstance(part, ast.If) and self.stage_calls([part])
                                 for part in node.body):
            node = ast.copy_location(ast.With(node.items, list(self.taken(node.body))), node)
            calls = self.stage_calls(node.body)
        if not calls:
            return super().read_With(node)
        if self.branches > self.main_branches:
            self.refuse(node, "in pipeline mode, a condition around a stage must be known when "
                              "compiling")
        assert self.beat is not None
        stage = self.add_stage(node, calls[0])
        self.run(stage, self.program.let("beat", self.beat))

    def taken(self, block: list[ast.stmt]) -> Iterator[ast.stmt]:
        """The block, with the ifs around stages decided."""
        for node in block:
            if not (isinstance(node, ast.If) and self.stage_calls([node])):
                yield node
                continue
            test = self.test(node.test)
            if isinstance(test, Expr):
                self.refuse(node, "in pipeline mode, a condition around a stage must be known "
                                  "when compiling")
            yield from self.taken(node.body if test else node.orelse)

    def add_stage(self, section: ast.With, call: ast.Call) -> _Stage:
        core, name = self.core_of(section), ast.unparse(call.func)
        if self.stages and self.stages[-1].core == core:
            self.refuse(call, "section rule: in pipeline mode, stages alternate between cube and "
                              f"vector, and {ast.unparse(self.stages[-1].call.func)} and {name} "
                              f"are both in {'cube' if core == CUBE else 'vector'} sections")
        for node in ast.walk(reader.Source.of(self.eval(call.func)).tree):
            if isinstance(node, ast.Return) and node.value:
                self.refuse(call, f"the stage {name} returns a value, which a stage cannot")
        if not self.stages:
            self.snapshot, self.snapshot_names = self.program.gap(), dict(self.locals)
        nth = len(self.stages)
        delay = 0 if self.config.sync_only else nth if nth < 2 else \
            self.stages[-2].delay + self.config.preload
        stage = _Stage(section, call, core, delay)
        is_kept = core == self.program.core and not self.config.sync_only
        stage.fetchers = [self.keep(arg) if is_kept else None for arg in call.args]
        self.stages.append(stage)
        return stage

    def keep(self, arg: ast.expr) -> Callable[[Value], Any] | None:
        """Has each beat put the argument in a ring, just before its first stage. Returns what takes
        a task's from there, or None for an argument that is passed as it is when the stage runs."""
        parts, text = list(ast.walk(arg)), ast.unparse(arg)
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        is_compound = any(isinstance(part, (ast.Call, ast.Attribute, ast.Subscript))
                          for part in parts)
        comes_later = names & (self.locals.keys() - self.snapshot_names.keys())
        if is_compound or comes_later or not all(name in self.names for name in names):
            return None
        if text not in self.kept:
            now = dict(self.locals)
            self.restore(self.snapshot_names)
            with self.program.filling(self.snapshot):
                fetcher = self.ring_of(self.eval(arg), names)
            self.restore(now)
            if fetcher is None:
                return None
            self.kept[text] = fetcher
        return self.kept[text]

    def ring_of(self, value: Any, names: set[str]) -> Callable[[Value], Any] | None:
        assert self.beat is not None and self.main
        w, size = self.program, self.ring_size
        if isinstance(value, Struct):
            with w.filling(self.rings):
                structs = StructArray.new("ring", value.layout, size)
            structs[self.beat % size].copy_from("private", value.address)
            return lambda task: structs[task % size]
        if isinstance(value, Tile) and not names & assigned(self.main):
            which = self.ring_of(value.which, names) or (lambda task: value.which)
            return lambda task: Tile(value.name, value.kind, value.slots, which(task))
        if not isinstance(value, Expr):
            return None
        with w.filling(self.rings):
            ring = w.buffer("ring", "private", value.dtype, [size])
        w.set(ir.Element(ring, [self.beat % size]), value)
        return lambda task: w.let("argument", ir.Element(ring, [task % size]))

    def run(self, stage: _Stage, beat: Value, tasks: Value | None = None) -> None:
        self.move_to(stage.section)
        with self.section(stage.section) as is_own:
            if is_own:
                task = self.program.fixed("task", beat - stage.delay)
                due = scalars.both(not stage.delay or task >= 0, tasks is None or task < tasks)
                self.branch(due, lambda: self.read_stage(stage, task))

    def read_stage(self, stage: _Stage, task: Value) -> None:
        """The flags go around the whole section, or with sync_only around the call. As in the real
        compiler, the call's keyword arguments are dropped."""
        def flags(wanted: bool) -> contextlib.AbstractContextManager[None]:
            self.move_to(stage.call)
            return contextlib.nullcontext() if not wanted else self.program.scope(
                "stage", name=ast.unparse(stage.call.func), order=self.stages.index(stage),
                delay=stage.delay, task=task)

        with flags(not self.config.sync_only):
            for node in stage.section.body:
                if self.stage_call(node) is not stage.call:
                    self.read_block([node])
                    continue
                with flags(self.config.sync_only):
                    args = [fetch(task) if fetch else self.eval(arg)
                            for arg, fetch in zip(stage.call.args, stage.fetchers)]
                    self.inline(self.eval(stage.call.func), args, {})
