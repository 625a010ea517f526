"""Run by each rank: many commands in one job, as starting a job takes longer than any of them."""

import json
import sys
from pathlib import Path

from hayrake.cli import main

for index, words in enumerate(json.loads(Path("commands.json").read_text())):
    status = main([*words, "--output", f"{sys.argv[1]}-{index}", *sys.argv[2:]])
    if status:
        with open(f"{sys.argv[1]}-{index}", "a") as output:
            print("status", status, file=output)
