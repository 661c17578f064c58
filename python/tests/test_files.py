"""Files, pipes and certificates."""

import errno
import os
import pathlib
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import nqueens_sat as nq


def test_a_formula_is_written_through_a_named_pipe():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pathlib.Path("pipe").read_text)
        nq.encode(4).write("pipe")
        assert "p cnf 16 80" in read.result()
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_a_read_only_file_is_not_replaced():
    kept = pathlib.Path("kept")
    kept.write_text("mine")
    kept.chmod(0o444)
    with pytest.raises(PermissionError):
        nq.encode(4).write(kept)
    assert (kept.read_text(), os.listdir()) == ("mine", ["kept"])


@pytest.mark.parametrize(
    ("call", "path", "number"),
    [
        (nq.Problem.read, "missing", errno.ENOENT),
        (nq.Problem.read, ".", errno.EISDIR),
        (nq.encode(4).write, "missing/f.cnf", errno.ENOENT),
        (lambda folder: nq.certify(4, folder), "file/proof", errno.ENOTDIR),
        (lambda folder: nq.write_suite(folder, "blocked", 8, 1, 1), "file/suite", errno.ENOTDIR),
    ],
)
def test_an_os_error_has_its_number_and_its_file(call, path, number):
    pathlib.Path("file").touch()
    with pytest.raises(OSError) as raised:
        call(path)
    assert (raised.value.errno, raised.value.filename) == (number, path)


@pytest.mark.parametrize("kind", [{}, {"proof": "veripb"}, {"least": True}])
def test_a_certificate_is_verified_until_it_is_changed(kind):
    """`.ci/run` installs both checkers."""
    nq.certify(6, "proof", **kind)
    assert nq.verify("proof")
    with pytest.raises(ValueError, match="force=True"):
        nq.certify(5, "proof", **kind)
    pathlib.Path("proof/boards.txt").write_text("0 1 2 3 4 5\n")
    assert not nq.verify("proof")
