"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all, each in a fresh process."""

import subprocess
import sys

NAMES = [
    "solving",
    "curves",
    "regions",
    "what_if",
    "soft",
    "sampling",
    "learners",
    "experiments",
    "loading",
    "scripts",
    "starting",
    "page_speed",
    "page_actions",
    "experiment_pages",
    "load",
]

# Or a server would compile while it is timed.
subprocess.run([sys.executable, "-m", "pages.ui.warming"], check=True)
for name in sys.argv[1:] or NAMES:
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
