"""What one illegal access costs a run: the time of a run with faults, less that of one without."""

import argparse
import sys
import tempfile
from pathlib import Path

from common.harness import BENCH, add_autotune_option, tune, verdict

SPACE = BENCH / "recovery/recovery.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        without = tune(options.autotune, SPACE, Path(scratch, "without"), "--max-variants", 1)
        faulting = tune(options.autotune, SPACE, Path(scratch, "with"))
    faults = faulting.json_lines()[0]["variants"]["crash"]
    if faults == 0:
        sys.exit("no variant faulted")
    each = (faulting.seconds - without.seconds) / faults
    print(f"{without.seconds:.2f} s for one sound variant, {faulting.seconds:.2f} s with {faults} that fault")
    print(f"{each:.2f} s a fault; target under 1 s: {verdict(each < 1)}")


if __name__ == "__main__":
    main()
