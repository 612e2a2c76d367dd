"""RDKit's substructure search must not take Ctrl-C for itself."""

import os
import signal
import subprocess
import sys

import pytest

SEARCHING = """
import signal
from polyloop.runtime.interrupts import relay_interrupts

signal.signal(signal.SIGINT, signal.default_int_handler)
relay_interrupts()
from rdkit import Chem

chain, pattern = Chem.MolFromSmiles("C" * 300), Chem.MolFromSmarts("CCCC")
for _ in range(20):
    try:
        print(flush=True)
        while True:
            assert len(chain.GetSubstructMatches(pattern)) == 297
    except KeyboardInterrupt:
        pass
"""


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot block a signal")
def test_ctrl_c_reaches_python_and_cuts_no_search_short():
    with subprocess.Popen([sys.executable, "-c", SEARCHING], stdout=subprocess.PIPE) as process:
        for _ in process.stdout:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
