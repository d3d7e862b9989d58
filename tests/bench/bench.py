#!/usr/bin/env python3
"""Times npuscope beside a baseline, back to back, and prints ratios.

usage: bench.py BUILD_DIR [PART...]

The parts are traces, formats, saved, opening, threads, release, window, layers, memory, log, cluster, remote, scale and growth; by default all.
Inputs are made once, in BUILD_DIR/bench, and take 25 GB with scale.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import growth
import inputs

sys.path.append(str(Path(__file__).parent.parent))
import loopback_ssh

Command = list[str | Path]
BUILD = Path(sys.argv[1]) if len(sys.argv) > 1 else sys.exit(__doc__)
FOLDER = BUILD / "bench"
# The commit of the last release, 0.2.0.
RELEASE = "a650ccd"


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


@dataclass
class SelfTimed:
    """A command that prints the seconds that count."""
    command: Command


def measure(task: Command | SelfTimed) -> Cost:
    command = task.command if isinstance(task, SelfTimed) else task
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output if isinstance(task, SelfTimed) else subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status != 0:
            sys.exit(f"bench: failed: {' '.join(map(str, command))}")
        output.seek(0)
        return Cost(float(output.read()) if isinstance(task, SelfTimed) else seconds, usage.ru_maxrss * 1024)


def in_turns(*commands: Command | SelfTimed, rounds: int = 3) -> list[Cost]:
    """Median time and highest memory of each. They take turns, so that a spell of load slows all."""
    costs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [Cost(statistics.median(cost.seconds for cost in own), max(cost.peak_bytes for cost in own)) for own in zip(*costs)]


def summary(path: Path) -> Command:
    return [BUILD / "npuscope", "summary", path, "--format", "json"]


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in path.rglob("*")) if path.is_dir() else path.stat().st_size


def show(what: str, ratio: float, meaning: str, detail: str) -> None:
    print(f"{what:<34}{ratio:6.2f} {meaning} ({detail})", flush=True)


def show_times(what: str, cost: Cost, base: Cost, meaning: str, scale: float = 1) -> None:
    show(what, cost.seconds / base.seconds * scale, meaning, f"{cost.seconds:.2f} s against {base.seconds:.2f} s")


def bench_traces() -> None:
    for name in inputs.TRACES:
        trace = inputs.trace(FOLDER, name)
        baseline, plain, packed, broken = in_turns([BUILD / "tests/bench_baseline", trace], summary(trace),
                                                   summary(inputs.gzipped(trace)), summary(inputs.damaged(trace)))
        show_times(f"{name} trace, baseline", baseline, plain, "times the time of summary")
        show(f"{name} trace, memory", plain.peak_bytes / size_of(trace), "of the file", f"{plain.peak_bytes / 1e6:.0f} MB")
        show_times(f"{name} trace as gzip", packed, plain, "times the plain time")
        show_times(f"{name} trace, damaged", broken, plain, "times the plain time")


def bench_formats() -> None:
    trace, table, job, database = inputs.trace(FOLDER, "ascend"), inputs.op_table(FOLDER), inputs.raw_job(FOLDER), inputs.database(FOLDER)
    json, csv, raw, stored, scan = in_turns(*map(summary, (trace, table, job, database)), [BUILD / "tests/bench_baseline", database])
    show_times("op table", csv, json, "times JSON, per byte", size_of(trace) / size_of(table))
    show_times("raw JOB", raw, json, "times JSON, per byte", size_of(trace) / size_of(job))
    show_times(f"database, {size_of(database) / 1e6:.0f} MB", stored, scan, "times a bare scan")


def bench_saved() -> None:
    for name in inputs.TRACES:
        trace, saved = inputs.trace(FOLDER, name), FOLDER / f"{name}.npuscope"
        saving = measure([BUILD / "npuscope", "convert", trace, "-o", saved])
        show(f"{name} trace, size", size_of(trace) / size_of(saved), "times the saved run", f"{size_of(saved) / 1e6:.1f} MB, saved in {saving.seconds:.1f} s")
        show_times(f"{name} trace, opening", *in_turns(summary(trace), summary(saved)), "times the saved run")


def gigabyte_inputs() -> dict[str, Path]:
    return {f"{name} trace": inputs.trace(FOLDER, name) for name in inputs.TRACES} | {"op table": inputs.op_table(FOLDER)}


def bench_opening() -> None:
    window = BUILD / "tests/bench_window"
    for name, path in gigabyte_inputs().items():
        overview, command = in_turns(SelfTimed([window, path, "--overview"]), summary(path), rounds=7)
        show_times(f"{name}, Overview", overview, command, "times the time of summary")
        show(f"{name}, window's memory", overview.peak_bytes / size_of(path), "of the file", f"{overview.peak_bytes / 1e6:.0f} MB")
    first, = in_turns(SelfTimed([window, inputs.trace(FOLDER, "ascend", 10_000), "--sample"]))
    show("10 GB trace, first screen", first.seconds, "of 1 s", f"{first.peak_bytes / 1e6:.0f} MB")


def bench_threads() -> None:
    for name, path in (gigabyte_inputs() | {"64 ranks of 50 MB": inputs.ranks(FOLDER, 64)}).items():
        alone, shared = ([*summary(path), "--threads", count] for count in ("1", "2"))
        # Two processes share no work and never wait for each other, so they show what the machine gives.
        twice = ["bash", "-c", '"$@" & "$@" && wait $!', "-", *alone]
        one, two, pair = in_turns(alone, shared, twice, rounds=5 if path.is_dir() else 11)
        show_times(f"{name}, one thread", one, two, "times the time of two")
        show_times(f"{name}, two processes", one, pair, "times the work of one in the same time", scale=2)


def bench_release() -> None:
    programs = (BUILD / "npuscope", inputs.release(FOLDER, RELEASE))
    # The two programs load different libraries, which is no part of the work.
    launches = in_turns(*([program, "--version"] for program in programs), rounds=7)
    for name, path in (gigabyte_inputs() | {"64 ranks of 50 MB": inputs.ranks(FOLDER, 64)}).items():
        costs = in_turns(*([program, *summary(path)[1:]] for program in programs), rounds=7)
        now, then = (Cost(cost.seconds - launch.seconds, cost.peak_bytes) for cost, launch in zip(costs, launches))
        show_times(f"{name}, summary", now, then, f"times the time of {RELEASE}")


def launch_seconds(path: Path) -> float:
    started = time.perf_counter()
    reading = subprocess.run([BUILD / "tests/bench_window", path, "--launch"], check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - started - float(reading)


def bench_window() -> None:
    limits = {"frame": 0.008, "frame-by-module": 0.008, "frame-by-type": 0.008, "first-query": 3, "query": 0.3, "compare": 1, "cancel": 0.1}
    runs: list[tuple[str, Command]] = [(f"{name} trace", [inputs.trace(FOLDER, name, 1150 if name == "ascend" else 1000)]) for name in inputs.TRACES]
    for title, arguments in [*runs, ("both traces", runs[0][1] + runs[1][1]), ("1,000 lanes", [inputs.lanes(FOLDER, 1000)]), ("50 million slices", [])]:
        output = subprocess.run([BUILD / "tests/bench_window", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout
        for name, value in map(str.split, output.splitlines()):
            limit = limits.get(name, 0.2)
            show(f"{title}, {name}", float(value) / limit, f"of {limit * 1e3:.0f} ms", f"{float(value) * 1e3:.1f} ms")
    job, table = inputs.table_beside_trace(FOLDER)
    both, alone = (cost.seconds for cost in in_turns(*(SelfTimed([BUILD / "tests/bench_window", path, "--first-page"]) for path in (job, table))))
    show("op table beside a 5 GB trace", both - alone, "of 1 s beyond the table alone", f"{both:.2f} s against {alone:.2f} s")
    measure([BUILD / "npuscope", "demo", "-o", FOLDER / "demo"])
    beyond = statistics.median(launch_seconds(FOLDER / "demo/slow") for _ in range(5))
    show("launch to the first page", beyond / 0.2, "of 200 ms", f"{beyond:.2f} s beyond the reading")


def bench_layers() -> None:
    measure([BUILD / "npuscope", "demo", "-o", FOLDER / "demo"])
    table = inputs.million_ops_in_layers(FOLDER, FOLDER / "demo/llm-npu/ASCEND_PROFILER_OUTPUT/kernel_details.csv")
    output = subprocess.run([BUILD / "tests/bench_window", table, "--layers"], check=True, stdout=subprocess.PIPE, text=True).stdout
    for name, value in map(str.split, output.splitlines()):
        limit = 0.008 if name == "frame" else 0.2
        show(f"a million ops, {name}", float(value) / limit, f"of {limit * 1e3:.0f} ms", f"{float(value) * 1e3:.1f} ms")


def bench_memory() -> None:
    small, large = (inputs.snapshot(FOLDER, events) for events in (1_250_000, 12_500_000))
    load = "import os, pickle, sys; snapshot = pickle.load(open(sys.argv[1], 'rb')); os._exit(0)"
    python, cost, tenth = in_turns([sys.executable, "-c", load, large], *([BUILD / "npuscope", "memory", file] for file in (large, small)))
    show_times(f"{size_of(large) / 1e9:.2f} GB snapshot, pickle.load", python, cost, "times the time of memory")
    show("snapshot, memory", cost.peak_bytes / size_of(large), "of the file", f"{cost.peak_bytes / 1e6:.0f} MB")
    show_times("1.25 to 12.5 million events", cost, tenth, "times the time")
    show("1.25 to 12.5 million events", cost.peak_bytes / tenth.peak_bytes, "times the memory", f"against {tenth.peak_bytes / 1e6:.0f} MB")


def bench_log() -> None:
    log = inputs.training_log(FOLDER)
    cost, plain = in_turns(summary(log), ["cat", log])
    show("training log", cost.seconds / plain.seconds, "times a plain read", f"{size_of(log) / 1e6 / cost.seconds:.0f} MB/s")
    show("training log, memory", cost.peak_bytes / size_of(log), "of the file", f"{cost.peak_bytes / 1e6:.0f} MB")


def bench_cluster() -> None:
    folders = [FOLDER / f"digests-{ranks}" for ranks in (1000, 10_000)]
    for folder in folders:
        if not folder.exists():
            measure([BUILD / "tests/bench_digests", folder, folder.name.removeprefix("digests-")])
    small, large = in_turns(*([BUILD / "npuscope", "screenshot", folder, "--view", "ranks", "-o", FOLDER / "ranks.png"] for folder in folders))
    show("10,000 digests, Ranks page", large.seconds / 5, "of 5 s", f"{large.seconds:.2f} s, {size_of(folders[1]) / 1e7:.1f} KB a digest")
    show("10,000 digests, memory", large.peak_bytes / 1e9, "of 1 GB", f"{large.peak_bytes / 1e6:.0f} MB")
    show_times("1,000 to 10,000 digests", large, small, "times the time")
    show("1,000 to 10,000 digests", large.peak_bytes / small.peak_bytes, "times the memory", f"against {small.peak_bytes / 1e6:.0f} MB")


def bench_remote() -> None:
    job = inputs.ranks(FOLDER, 64).resolve()
    with tempfile.TemporaryDirectory() as scratch, loopback_ssh.serving(Path(scratch, "ssh")) as server:
        def bytes_moved(*words: str | Path) -> int:
            server.received = 0
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=server.environment())
            return server.received

        own = f'exec {shlex.quote(str((BUILD / "npuscope").resolve()))} "$@"'
        for name in inputs.TRACES:
            trace = inputs.trace(FOLDER, name).resolve()
            for title, script in (("read there", own), ("copied", None)):
                server.install(script)
                moved = bytes_moved(BUILD / "npuscope", "summary", f"box:{trace}")
                show(f"{name} trace, {title}", size_of(trace) / moved, "times what is moved", f"{moved / 1e6:.1f} MB")
        server.install(own)
        moved = bytes_moved(BUILD / "tests/bench_window", f"box:{job}", "--ranks-page")
        show("64 ranks of 50 MB, Ranks page", moved / 5e6, "of 5 MB", f"{moved / 1e6:.2f} MB")


def bench_scale() -> None:
    for what, small, large in (("8 to 80 ranks", inputs.ranks(FOLDER, 8), inputs.ranks(FOLDER, 80)),
                               ("100 to 1,000 lanes", inputs.lanes(FOLDER, 100), inputs.lanes(FOLDER, 1000)),
                               ("1 to 10 GB", inputs.trace(FOLDER, "ascend"), inputs.trace(FOLDER, "ascend", 10_000))):
        first, tenfold = in_turns(summary(small), summary(large))
        show_times(what, tenfold, first, "times the time")
        show(what, tenfold.peak_bytes / first.peak_bytes, "times the memory", f"{tenfold.peak_bytes / 1e6:.0f} MB against {first.peak_bytes / 1e6:.0f} MB")


PARTS: dict[str, Callable[[], None]] = {"traces": bench_traces, "formats": bench_formats, "saved": bench_saved,
                                        "opening": bench_opening, "threads": bench_threads, "release": bench_release,
                                        "window": bench_window, "layers": bench_layers, "memory": bench_memory,
                                        "log": bench_log, "cluster": bench_cluster, "remote": bench_remote, "scale": bench_scale,
                                        "growth": lambda: growth.run(BUILD / "npuscope", FOLDER / "growth")}


def main() -> None:
    parts = sys.argv[2:] or list(PARTS)
    if not set(parts) <= set(PARTS):
        sys.exit(__doc__)
    if not set(parts) <= {"layers", "memory", "log", "cluster"} and not inputs.CORPUS.exists():
        sys.exit("bench: there are no captures in ../shared to tile; only the parts layers, memory, log and cluster work without them")
    kernel = subprocess.run([BUILD / "tests/bench_baseline"], check=True, capture_output=True, text=True).stdout
    print(f"{os.cpu_count()} cores, simdjson kernel {kernel.strip()}")
    for part in parts:
        PARTS[part]()


if __name__ == "__main__":
    main()
