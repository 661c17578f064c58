"""The `nqueens` command, which is also `python -m nqueens_sat`."""

import os
import signal
import sys
from typing import NoReturn

from ._native import _command_line


def _start_as_a_native_program() -> None:
    """Undoes what Python sets up differently, which programs that we run would inherit too."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # Otherwise the first file that is opened would take the place of a closed stream.
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if stream is None:
            os.open(os.devnull, os.O_RDWR)


def main() -> NoReturn:
    """Runs the command line, and exits with its status."""
    _start_as_a_native_program()
    # Python has nothing to finish, and its threads need no waiting for.
    os._exit(_command_line(sys.argv[1:]))


if __name__ == "__main__":
    main()
