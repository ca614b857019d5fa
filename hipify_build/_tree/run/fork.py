"""Map a function over a list in forked processes.

The standard library's process pool adds a quarter to a cold run over 400 files, all that a second core saves.
"""

import os
import pickle
import select
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from hipify_build._base.errors import HipifyError

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_ITEMS = 1024  # their numbers must fit in an empty pipe, of which one page is assured
_NUMBER = 4
_THREADS = "/proc/self/task"


def can_fork() -> bool:
    """Only on Linux, and with no other thread, whose locks a child would inherit held."""
    return os.path.isdir(_THREADS) and len(os.listdir(_THREADS)) == 1


def forked_map(function: Callable[[Item], Result], items: Sequence[Item], processes: int) -> Iterator[Result]:
    """Results come in order."""
    tasks, filling = os.pipe()
    os.write(filling, b"".join(index.to_bytes(_NUMBER) for index in range(len(items))))
    os.close(filling)
    children: dict[int, int] = {}  # by the pipe that each answers on
    try:
        for _ in range(processes):
            ours, theirs = os.pipe()
            children[ours] = os.fork()
            if not children[ours]:
                _serve(function, items, tasks, theirs, [*children])
            os.close(theirs)
        yield from _in_order([*children], len(items))
    finally:
        os.read(tasks, _NUMBER * MOST_ITEMS)  # so that each child stops after the item in hand
        for pipe in (tasks, *children):
            os.close(pipe)
        for child in children.values():
            with suppress(ChildProcessError):
                os.waitpid(child, 0)


def _serve(
    function: Callable[[Item], Any], items: Sequence[Item], tasks: int, answers: int, unused: list[int]
) -> NoReturn:
    """With the parent gone, the next answer fails, so a child never keeps the tree's lock for long."""
    try:
        for pipe in unused:
            os.close(pipe)
        with open(answers, "wb") as file:
            while number := os.read(tasks, _NUMBER):
                index = int.from_bytes(number)
                message = pickle.dumps((index, *_attempt(function, items[index])))
                file.write(len(message).to_bytes(_NUMBER) + message)
                file.flush()
    finally:
        os._exit(0)


def _attempt(function: Callable[[Item], Any], item: Item) -> tuple[Any, Exception | None]:
    try:
        return function(item), None
    except Exception as error:
        import traceback  # slow to import, and only a failure needs it

        error.add_note(traceback.format_exc())
        return None, error


def _in_order(pipes: list[int], count: int) -> Iterator[Any]:
    early: dict[int, tuple[Any, Exception | None]] = {}
    poll, alive = select.poll(), len(pipes)
    for pipe in pipes:
        poll.register(pipe, select.POLLIN)
    for wanted in range(count):
        while wanted not in early:
            if not alive:
                raise HipifyError("a worker process was killed, perhaps for lack of memory; try again with -j 1")
            for pipe, _ in poll.poll():
                if message := _read(pipe, int.from_bytes(_read(pipe, _NUMBER))):
                    index, result, failure = pickle.loads(message)
                    early[index] = result, failure
                else:
                    poll.unregister(pipe)
                    alive -= 1
        result, failure = early.pop(wanted)
        if failure:
            raise failure
        yield result


def _read(pipe: int, size: int) -> bytes:
    """All of it, or nothing if the writer has gone."""
    parts = []
    while size and (part := os.read(pipe, size)):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)
