"""The disk fills during each kind of work, with less and less room left."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess

import pytest
from workloads import WORKLOADS

from support.program import Assay
from support.publisher import Publisher, allow_local_proofs

# In KiB. SQLite needs 32 to open the database at all.
ROOMS = (0, 36, 48, 72, 2000)


class SmallDisk:
    """A file system in memory, which a file of ballast fills."""

    causes = ("No space left", "is full")

    def __init__(self, folder):
        self.folder = folder

    @contextlib.contextmanager
    def leaving(self, kibibytes):
        """Gives what a new process must call first, if anything."""
        free = os.statvfs(self.folder)
        with open(self.folder / "ballast", "wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, free.f_bavail * free.f_frsize - kibibytes * 1024)
        yield None
        (self.folder / "ballast").unlink()


class SizeLimit:
    """For a user who cannot mount one: no file may be written beyond the room."""

    # SQLite keeps no errno when this fails a commit.
    causes = ("File too large", "disk I/O error")

    def __init__(self, folder):
        self.folder = folder

    @contextlib.contextmanager
    def leaving(self, kibibytes):
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (kibibytes * 1024,) * 2)


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode != 0:
        yield SizeLimit(folder)
        return
    yield SmallDisk(folder)
    subprocess.run(["umount", folder], check=True)


class Cramped:
    """Starts commands with so much room, and keeps what they say."""

    def __init__(self, assay, disk, kibibytes):
        self.assay, self.disk, self.kibibytes = assay, disk, kibibytes
        self.status, self.said = None, ""

    @contextlib.contextmanager
    def __call__(self, *words):
        with self.disk.leaving(self.kibibytes) as restrict, subprocess.Popen(
            self.assay.command(*words), env=self.assay.environment(), preexec_fn=restrict,
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
        ) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGTERM)
            self.said, self.status = process.stderr.read(), process.wait()
        assert self.status in (0, 3), self.said


@pytest.mark.parametrize("workload", WORKLOADS)
def test_a_full_disk_refuses_the_work_whole_and_harms_nothing(workload, disk, tmp_path):
    assay, acknowledged = Assay(tmp_path), []
    with workload(assay) as work:
        for room in ROOMS:
            acknowledged.append(work.attempt(Cramped(assay, disk, room)))
            work.check(acknowledged[-1])
    assert acknowledged[:2] == [False, False] and acknowledged[-1]


def test_a_full_disk_is_named_and_spares_the_last_backup(disk, tmp_path):
    assay, backup = Assay(tmp_path), disk.folder / "nightly.backup"
    assay.add({"name": "Alpha"})
    assay.run("backup", backup)
    (assay.data / "large").write_bytes(os.urandom(200_000))
    before, whole = set(disk.folder.iterdir()), backup.read_bytes()
    for room, words in ((100, ("backup", backup)), (36, ("hide", "alpha", "--reason", "Why")), (0, ("list",))):
        cramped = Cramped(assay, disk, room)
        with cramped(*words) as process:
            assert process.wait() == 3
        assert any(cause in cramped.said for cause in disk.causes), cramped.said
    assay.run("show", "alpha")
    assert set(disk.folder.iterdir()) == before and backup.read_bytes() == whole


def test_a_server_reads_on_while_the_disk_is_full_and_writes_again_afterwards(disk, tmp_path):
    if not isinstance(disk, SmallDisk):
        pytest.skip("no file system can be mounted")
    assay = allow_local_proofs(Assay(tmp_path))
    assay.add({"name": "Alpha"})
    with assay.serve("--no-jobs") as site, Publisher(site) as publisher:
        proof = publisher.proof()
        with disk.leaving(0):
            assert publisher.submit(proof).status == 503
            assert site.get("/v1/entries/alpha").status == 200
        assert publisher.submit(proof).status == 201
    assay.run("audit")
