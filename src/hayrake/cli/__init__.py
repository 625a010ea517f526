"""The `hayrake` command. A plain search imports only what it uses, as start-up is most of a small job."""

from __future__ import annotations

import os
import sys

from hayrake.cli.commands import COMMANDS
from hayrake.cli.console import ERROR, UsageError, complain
from hayrake.cli.parsing import parse

# As a shell reports a process that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status: 0 for a match, 1 for none and 2 for an error."""
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return dispatch(words)
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except UsageError as error:
        complain(f"{error}\nTry 'hayrake {words[0] + ' ' if words[0] in COMMANDS else ''}--help' for more.")
    except OSError as error:
        name = "" if error.filename is None else f"{os.fsdecode(error.filename)}: "
        complain(name + (error.strerror or str(error)))
    except MemoryError:
        complain("out of memory")
    except (ValueError, ImportError, RuntimeError) as error:
        complain(str(error))
    return ERROR


def dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        from hayrake.cli.manual import run_other

        return run_other(words)
    settings = parse(COMMANDS[words[0]].flags, words[1:])
    settings.command = words[0]
    if settings.help or settings.version:
        from hayrake.cli.manual import run_other

        return run_other([words[0], "--help"] if settings.help else ["--version"])
    run = __import__(f"hayrake.cli.{words[0]}", fromlist=["run"]).run
    if settings.mpi:
        from hayrake.cli.mpi import run_on_cluster

        return run_on_cluster(run, settings)
    return run(settings)
