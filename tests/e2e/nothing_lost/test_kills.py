"""The process is killed at 200 seeded moments of its work, and at every step of a few rarer ones."""

import contextlib
import itertools
import random
import signal
import subprocess
from collections import Counter

import pytest
from workloads import WORKLOADS

from support.program import BUILD, Assay

KILLER_LIBRARY = BUILD / "tests" / "unit" / "libkill_at_step.so"
KILLS = {"sqlite": 42, "postgres": 8}
assert sum(KILLS.values()) * len(WORKLOADS) == 200


class Killer:
    """Starts commands that die at step `at` of their work, or with 0 at none."""

    def __init__(self, assay, at):
        self.assay, self.at = assay, at
        self.steps, self.struck = 0, False

    @contextlib.contextmanager
    def __call__(self, *words):
        assert KILLER_LIBRARY.exists(), "build the target unit-tests, as scripts/test does"
        log = self.assay.folder / "steps"
        env = self.assay.environment(
            {"LD_PRELOAD": str(KILLER_LIBRARY), "KILL_AT_STEP": str(self.at), "KILL_STEP_LOG": str(log)}
        )
        env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        with subprocess.Popen(
            self.assay.command(*words), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process
            finally:
                process.kill()
            assert process.wait() in (0, -signal.SIGKILL), process.stderr.read()
        self.steps = log.stat().st_size
        self.struck = 0 < self.at <= self.steps

    def run(self, *words):
        with self(*words) as process:
            process.wait()
        return self.struck


@pytest.mark.parametrize("database", KILLS)
@pytest.mark.parametrize("workload", WORKLOADS)
def test_a_kill_loses_nothing_acknowledged_and_leaves_nothing_half_written(workload, database, tmp_path, request):
    postgres = request.getfixturevalue("postgres") if database == "postgres" else None
    assay = Assay(tmp_path, postgres and postgres.new_database())
    dice, outcomes = random.Random(f"{workload.__name__} on {database}"), Counter()
    with workload(assay, postgres) as work:

        def finish_a_round():
            unharmed = Killer(assay, 0)
            assert work.attempt(unharmed) and work.check(True)
            return unharmed.steps

        steps = finish_a_round()
        for share in range(KILLS[database]):
            # The moments are spread over the work. A round that ends before its moment is tried again.
            moment = (share + dice.random()) / KILLS[database]
            for _ in range(10):
                killer = Killer(assay, 1 + int(moment * steps))
                is_there = work.check(work.attempt(killer))
                if killer.struck:
                    break
                steps = killer.steps
            assert killer.struck
            outcomes["there" if is_there else "undone"] += 1
        finish_a_round()

    # The kills fell between the first write and the last: some before the commit, and on SQLite some after it.
    assert outcomes["undone"] >= KILLS[database] // 4, outcomes
    assert outcomes["there"] > 0 or postgres or workload.__name__ == "Submissions", outcomes


def test_a_rotation_that_is_killed_leaves_a_key_that_signs(assay):
    assay.run("publish")
    first = assay.folder / "first.pem"
    first.write_text(assay.run("attestation", "key").stdout)
    left_under_its_second_name = False
    for at in itertools.count(1, 2):
        keys = len(assay.json("attestation", "key")["keys"])
        struck = Killer(assay, at).run("attestation", "rotate")
        if len(assay.json("attestation", "key")["keys"]) > keys:
            left_under_its_second_name |= (assay.data / "signing.key.next").exists()
            assay.run("publish")
            assay.run("audit")
        if not struck or (left_under_its_second_name and not (assay.data / "signing.key.next").exists()):
            break
    assert left_under_its_second_name
    assay.run("audit", "--key", first)


def test_a_restore_that_is_killed_can_be_run_again(assay, tmp_path):
    assay.add({"name": "Alpha"})
    assay.run("publish")
    assay.run("backup", tmp_path / "backup")
    (tmp_path / "whole").mkdir()
    unharmed = Killer(Assay(tmp_path / "whole"), 0)
    unharmed.run("restore", tmp_path / "backup")
    for fifth in range(1, 5):
        again = Assay(tmp_path / str(fifth))
        again.folder.mkdir()
        assert Killer(again, unharmed.steps * fifth // 5).run("restore", tmp_path / "backup")
        second = again.run("restore", tmp_path / "backup", status=None)
        assert second.returncode == 0 or "already holds a registry" in second.stderr
        assert again.json("audit") == assay.json("audit")
