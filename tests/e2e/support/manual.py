"""Runs what the manual shows."""

import re
import shlex
import subprocess


def run_blocks(text, assay, **variables):
    """Runs the sh blocks as one script, which stops at the first failure."""
    blocks = re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)
    script = f'assay() {{ {shlex.join(assay.command())} "$@"; }}\n' + "".join(blocks)
    done = subprocess.run(["bash", "-ec", script], cwd=assay.folder, env=assay.environment(variables),
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
