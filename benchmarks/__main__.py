"""Run every benchmark, or those named, each in a process of its own. Leave the computer idle."""

import subprocess
import sys

TIMINGS = (
    "scan",
    "decoding",
    "scale",
    "curation_speed",
    "search_speed",
    "window",
    "export",
    "export_scale",
)
CHECKS = ("encoder", "faces", "selection", "stacking", "search", "search_interests", "kills")

if __name__ == "__main__":
    failed = []
    for name in sys.argv[1:] or (*TIMINGS, *CHECKS):
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
