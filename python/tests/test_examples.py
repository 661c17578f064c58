"""The examples in the docstrings and in the manual run as they are written."""

import doctest
import os
import pathlib
import re
import shlex
import subprocess
import sys

import pandas
import pytest

import nqueens_sat as nq

MANUAL = pathlib.Path(__file__).parents[2] / "docs"
PUBLIC = [name for name in nq.__all__ if name != "__version__"]


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (MANUAL / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("documented", [nq, nq.Problem.read, *(getattr(nq, it) for it in PUBLIC)])
def test_docstring(documented):
    names = {"nq": nq, "pathlib": pathlib}
    examples = doctest.DocTestParser().get_doctest(documented.__doc__, names, "", None, None)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_every_function_has_an_example():
    assert [
        name for name in PUBLIC if name.islower() and ">>>" not in getattr(nq, name).__doc__
    ] == []


@pytest.mark.parametrize("page", ["python.md", "tutorial.md"])
def test_the_examples_of_a_page(page):
    blocks = [block for block in python_blocks(page) if not re.match(r"# \w+\.py", block)]
    assert any("assert" in block for block in blocks)
    script = "\n".join(blocks)
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"MPLBACKEND": "agg"}, check=True
    )


def save_scripts(page):
    for block in python_blocks(page):
        if name := re.match(r"# (\w+\.py)", block):
            pathlib.Path(name[1]).write_text(block)


@pytest.mark.parametrize("script", ["cp_sat.py", "highs.py"])
def test_the_manuals_entrants_are_right(script):
    save_scripts("experiments.md")
    starved = nq.Problem(4, queens=[(0, 0), (1, 2)])
    rows = nq.compare([3, 8, starved], solvers=shlex.join([sys.executable, script]), timeout=60)
    assert [row["result"] for row in rows] == ["unsat", "sat", "unsat"], rows


def test_a_comparison_makes_a_data_frame():
    rows = nq.compare(range(4, 9), amo=["pairwise", "binary"], engines="naive", runs=2)
    frame = pandas.DataFrame(rows)
    assert list(frame.columns[:5]) == ["problem", "solver", "encoding", "result", "seconds"]
    assert frame.shape == (15, 16)
    assert frame[frame.solver == "naive"].clauses.isna().all()
    assert frame.nodes.iloc[-1] == 113


def test_the_autograder_passes_a_right_solution_and_explains_a_wrong_one():
    save_scripts("python.md")
    grade = [sys.executable, "-B", "-m", "pytest", "-q", "test_queens.py"]
    assert subprocess.run(grade, check=False).returncode == 0

    submission = pathlib.Path("submission.py")
    submission.write_text(submission.read_text().replace("abs(column - c)", "column - c"))
    graded = subprocess.run(grade, check=False, capture_output=True, text=True)
    assert graded.returncode == 1
    assert "diagonal" in graded.stdout
