"""The wheel's `nqueens` command, where there is no Rust."""

import os
import pathlib
import signal
import subprocess
import sys
import sysconfig

import pytest

import nqueens_sat as nq

SCRIPTS = sysconfig.get_path("scripts")
WAYS = {"script": [f"{SCRIPTS}/nqueens"], "module": [sys.executable, "-m", "nqueens_sat"]}


@pytest.fixture(params=WAYS)
def nqueens(request, monkeypatch):
    monkeypatch.setenv("PATH", SCRIPTS)
    return WAYS[request.param]


def run(command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def test_output_and_statuses(nqueens):
    assert run([*nqueens, "count", "8"]).stdout == "92\n"
    assert run([*nqueens, "--version"]).stdout == f"nqueens {nq.__version__}\n"
    assert "Usage: nqueens" in run([*nqueens, "--help"]).stdout
    assert run([*nqueens, "check", "8"], "91").returncode == 1
    assert run([*nqueens, "no-such-command"]).returncode == 2
    assert run([*nqueens, "count", "30", "--timeout", "0.1"]).returncode == 3


def test_it_marks_a_leetcode_solution(nqueens):
    code = "class Solution:\n    def totalNQueens(self, n): return len(deque([0, 0]))"
    pathlib.Path("s.py").write_text(code)
    marked = run([*nqueens, "check", "4", "--run-as", "leetcode", "--as", "count", "s.py"])
    assert marked.returncode == 0, marked


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(nqueens, sent):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*nqueens, "solve", "30"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=hear_ctrl_c,  # noqa: PLW1509 - a background job inherits Ctrl-C as ignored
    ) as process:
        process.stdout.readline()
        process.send_signal(sent)
        _, errors = process.communicate()
    assert process.returncode == (-sent if sent == signal.SIGINT else 130)
    assert b"Traceback" not in errors


def test_a_closed_pipe_is_no_failure(nqueens):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*nqueens, "solve", "30"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_name_need_not_be_utf8(nqueens):
    assert run([*nqueens, "count", "4", "-o", b"\xff"]).returncode == 0
    assert os.listdir(b".") == [b"\xff"]


def test_the_calls_give_what_the_commands_do():
    def output(line):
        return run([*WAYS["script"], *line.split()]).stdout

    output("generate diagonals 14 --constraints 9 --seed 4 -o problem")
    assert nq.Problem.read("problem") == nq.generate("diagonals", 14, constraints=9, seed=4)
    assert str(nq.trace(4)) == output("trace 4")
    assert nq.trace(5, "binary", 2).html == output("trace 5 --amo binary --limit 2 --format html")

    table = output("sweep diagonals 14 --constraints 10 --instances 50 --seed 1 --format csv")
    header, row = (line.split(",") for line in table.splitlines())
    [point] = nq.sweep("diagonals", 14, 10, instances=50, seed=1)
    assert list(point) == header
    assert list(point.values())[:6] == [float(cell) for cell in row[:6]]
