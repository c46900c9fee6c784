"""The `tonica` command, which `python -m tonica` also runs."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command line of this process, and returns the exit code."""
    # Python's own handler only notes Ctrl-C, for Python code that would not run until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["tonica", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
