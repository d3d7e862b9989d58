"""Grows each input of ../shared/tools/grow tenfold, and runs every command and page on both sizes."""

import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs

# The smaller size on each axis, at which the work is well above the program's start.
AXES = dict.fromkeys((
    "names types shapes steps csvsteps steps_longop deep flows graph overlap overlap_cpu hostoverlap unsorted infer infer_random "
    "infer_long infer_drift counters memory messages monitor watch").split(), 5000) | {
    "streams": 300, "threads": 300, "collectives": 1000, "ranks": 40, "devices": 30, "files": 1000, "logfiles": 100, "slices": 100}
PAGES = ("overview", "timeline", "operators", "model", "placement", "utilization", "steps", "memory", "ranks")
LIMIT = 13
# Below this, a time is mostly noise.
LEAST_SECONDS = 0.03
MOST_SECONDS = 30
# A command that outgrows this fails, and leaves the machine alone.
MOST_BYTES = 6 << 30


def commands(path: Path, out: Path) -> dict[str, list[str | Path]]:
    found: dict[str, list[str | Path]] = {name: [name, path] for name in ("summary", "diagnose", "hotspots", "calls", "steps", "tree", "ranks")}
    found |= {"compare": ["compare", path, path], "series": ["series", path, path, path], "query": ["query", path, "longest"],
              "report": ["report", path, "-o", f"{out}.html"], "reduce": ["reduce", path, "-o", f"{out}-digests"]}
    found |= {"whatif": ["whatif", path, "--scale", "ops=0.5"], "memory": ["memory", path], "memory of two": ["memory", path, path],
              "layers": ["tree", path, "--by", "layer"], "compare by layer": ["compare", path, path, "--by", "layer"]}
    found["join"] = ["query", path, "select count(*) from steps s join ops o on o.device = s.device and o.step = s.number"]
    found |= {f"convert to {kind}": ["convert", path, "-o", f"{out}.{kind}"] for kind in ("json", "npuscope", "sqlite")}
    found |= {f"{page} page": ["screenshot", path, "--view", page, "-o", f"{out}.png"] for page in PAGES}
    return found | {"compare page": ["screenshot", path, path, "-o", f"{out}.png"]}


def cost(command: list[str | Path]) -> tuple[float, int]:
    """Processor seconds and peak memory. A command may refuse an input, as `tree` does a log, but not crash."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.prlimit(process.pid, resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if os.WIFSIGNALED(status) and seconds < MOST_SECONDS - 1:
        sys.exit(f"bench: crashed: {' '.join(map(str, command))}")
    return max(seconds, LEAST_SECONDS), usage.ru_maxrss


def grown(folder: Path, axis: str, size: int) -> Path:
    tool: list[str | Path] = [sys.executable, inputs.SHARED / "tools/grow", axis, str(size)]
    return inputs.made(folder / f"{axis}-{size}", lambda out: subprocess.run([*tool, out], check=True))


def measure_axis(program: Path, folder: Path, axis: str) -> str:
    with TemporaryDirectory() as scratch:
        small, large = (commands(grown(folder, axis, size), Path(scratch) / str(size)) for size in (AXES[axis], AXES[axis] * 10))
        costs = {name: (cost([program, *small[name]]), cost([program, *large[name]])) for name in small}
    times = {name: tenfold[0] / first[0] for name, (first, tenfold) in costs.items()}
    memory = max(tenfold[1] / first[1] for first, tenfold in costs.values())
    worst = max(times, key=times.__getitem__)
    over = "".join(f"\n  over {LIMIT}: {name}, {costs[name][1][0]:.2f} s against {costs[name][0][0]:.2f} s" for name in times if times[name] > LIMIT)
    return f"ten times the {axis:<20}{times[worst]:6.2f} times the time at most ({worst}), {memory:.2f} times the memory{over}"


def run(program: Path, folder: Path) -> None:
    """NPUSCOPE_AXES may name some of the axes."""
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line in pool.map(lambda axis: measure_axis(program, folder, axis), os.environ.get("NPUSCOPE_AXES", " ".join(AXES)).split()):
            print(line, flush=True)
    _, peak = cost([program, "summary", grown(folder, "files", 120_000)])
    print(f"a profile beside 120,000 files    {peak / 1e5:6.2f} of 100 MB")
