"""Any program of the zoo over the line protocol: `python -m tests.zoo.serve "half step"`."""

import json
import sys

from tests.zoo.dialects import DIALECTS
from tests.zoo.faults import FAULTS

if __name__ == "__main__":
    program = DIALECTS.get(sys.argv[1]) or FAULTS[sys.argv[1]].program
    for line in sys.stdin:
        print(json.dumps(program(json.loads(line))), flush=True)
