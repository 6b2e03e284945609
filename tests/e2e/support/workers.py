"""Running workers, and watching them."""

import contextlib
import subprocess
import threading
import time

PATIENCE_SECONDS = 90


def source(assay, name, *options):
    return next(each for each in assay.json("status", *options)["sources"] if each["name"] == name)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.15)


@contextlib.contextmanager
def running(assay, *words):
    with subprocess.Popen(
        assay.command(*words), env=assay.environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def stalling(stand_in, after):
    """Answers so many requests, then keeps the rest waiting. Gives an event that is set once it does."""
    stalled, released = threading.Event(), threading.Event()
    serve = stand_in.serve

    def serve_or_stall(request):
        if len(stand_in.requests) >= after and not released.is_set():
            stalled.set()
            released.wait(PATIENCE_SECONDS)
            return None
        return serve(request)

    stand_in.serve = serve_or_stall
    try:
        yield stalled
    finally:
        released.set()
