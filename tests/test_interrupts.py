import _thread
import signal
import threading

import pytest

from gamecarlo._interrupts import interruptible


def test_results_and_errors_come_back():
    assert interruptible(int, "11", base=2) == 3
    with pytest.raises(ZeroDivisionError):
        interruptible(divmod, 1, 0)


@pytest.fixture
def ctrl_c():
    """Let SIGINT raise KeyboardInterrupt. A shell's background jobs ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_interrupt_does_not_wait_for_the_work(ctrl_c):
    release, finished = threading.Event(), []

    def work():
        _thread.interrupt_main()
        finished.append(release.wait(60))

    with pytest.raises(KeyboardInterrupt):
        interruptible(work)
    assert not finished
    release.set()
