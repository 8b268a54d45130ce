"""Prints "N passed, N failed" for a meson test log.

Each cmocka case counts once, and so does a program that has none. A program that fails without a
failed case, by a crash or a leak say, counts as one failure.
"""

import json
import sys
from collections import Counter
from pathlib import Path


def tally(output: str, result: str) -> Counter[str]:
    started = output.count("[ RUN      ]")
    passed = output.count("[       OK ]")
    skipped = output.count("[  SKIPPED ]")
    failed = max(started - passed - skipped, 0)
    if result == "SKIP":
        return Counter(skipped=1)
    if result != "OK":
        failed = max(failed, 1)
    elif started == 0:
        passed = 1
    return Counter(passed=passed, failed=failed, skipped=skipped)


def main(log: Path) -> int:
    total: Counter[str] = Counter()
    for line in log.read_text().splitlines() if log.exists() else []:
        program = json.loads(line)
        total += tally(program.get("stdout", ""), program["result"])
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 0 if total["passed"] and not total["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
