"""Long work can be ended, and lets other threads run."""

import os
import signal
import threading
import time
from collections import deque

import pytest

import nqueens_sat as nq

ENDLESS = {
    "count": lambda **limits: nq.count(30, **limits),
    "join": lambda **limits: nq.count(30, engine="join", **limits),
    "listing": lambda **limits: deque(nq.solve(30, **limits), maxlen=1),
    "least": lambda **limits: next(nq.solve(100, 1, sort=True, **limits)),
    "estimate": lambda **limits: nq.estimate(100, error=1e-5, **limits),
    "sample": lambda **limits: nq.sample(500, k=100_000, **limits),
    "heat map": lambda **limits: nq.heat_map(30, **limits),
    "certificate": lambda **limits: nq.certify(70, "proof", least=True, **limits),
}


def wait_until_idle():
    """Returns once no thread uses the processor, and fails if that never happens."""
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.05)
        if time.process_time() - before < 0.005:
            return
    pytest.fail("the workers still run")


@pytest.mark.parametrize("job", ENDLESS)
def test_a_time_limit_ends_the_work(job):
    with pytest.raises(TimeoutError):
        ENDLESS[job](timeout=0.1)
    wait_until_idle()


@pytest.fixture
def ctrl_c_is_heard():
    """A shell starts its background jobs with Ctrl-C ignored, and Python leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c_is_heard")
@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_from_another_thread_ends_the_work(job):
    # The timer can run only while the job has let go of the interpreter lock.
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[job](timeout=60)
    wait_until_idle()


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="it counts threads as Linux does")
def test_a_dropped_iterator_stops_its_workers():
    def threads():
        wait_until_idle()
        return len(os.listdir("/proc/self/task"))

    before = threads()
    boards = nq.solve(20, threads=2)
    next(boards)
    assert threads() > before
    del boards
    assert threads() == before


def test_a_closed_iterator_is_at_its_end():
    boards = nq.solve(20)
    boards.close()
    assert list(boards) == []


def test_an_iterator_that_timed_out_raises_again():
    boards = nq.solve(30, timeout=0.1)
    for _ in range(3):
        with pytest.raises(TimeoutError):
            deque(boards, maxlen=1)


def test_another_thread_may_close_an_iterator():
    boards = nq.solve(100, 1, sort=True, timeout=60)
    threading.Timer(0.1, boards.close).start()
    with pytest.raises(RuntimeError, match="not complete"):
        list(boards)
    wait_until_idle()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_iterator_refuses_to_run_after_a_fork():
    boards = nq.solve(20)
    next(boards)
    child = os.fork()
    if child == 0:
        status = 1
        try:
            next(boards)
        except RuntimeError as error:
            del boards
            status = int("fork" not in str(error) or nq.count(8) != 92)
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert len(next(boards)) == 20


def test_an_estimate_that_times_out_holds_the_interval_reached():
    with pytest.raises(TimeoutError) as raised:
        nq.estimate(30, error=1e-5, seed=7, timeout=3)
    reached = raised.value.estimate
    assert reached.ln_low < reached.ln < reached.ln_high and reached.seed == 7
    with pytest.raises(TimeoutError) as raised:
        nq.estimate(30, timeout=0)
    assert raised.value.estimate is None


@pytest.mark.usefixtures("ctrl_c_is_heard")
def test_ctrl_c_ends_the_wait_for_a_pipe():
    os.mkfifo("pipe")
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        nq.Problem.read("pipe")
    # This lets the abandoned reader end.
    os.close(os.open("pipe", os.O_WRONLY))


@pytest.mark.parametrize("method", ["__class__", "__iter__", "__index__"])
def test_ctrl_c_while_a_board_is_looked_at_is_not_lost(method):
    def interrupt(_):
        raise KeyboardInterrupt

    members = {"__iter__": lambda _: iter([1, 3, 0, 2])}
    members[method] = property(interrupt) if method == "__class__" else interrupt
    with pytest.raises(KeyboardInterrupt):
        nq.check(4, [type("Interrupting", (), members)()])


@pytest.mark.parametrize(
    "job",
    [
        lambda: nq.check(17, "1 2 3\n" * 8_000_000, timeout=0.1),
        lambda: nq.audit(1400, [[1, 2]], timeout=0.1),
        lambda: nq.count(30, timeout=0.1),
    ],
)
def test_a_time_out_leaves_no_thread_busy(job):
    with pytest.raises(TimeoutError):
        job()
    time.sleep(0.5)
    before = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - before < 0.1
