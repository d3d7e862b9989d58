#!/usr/bin/env python3
"""Times npuscope beside a baseline, back to back, and prints ratios.

usage: bench.py BUILD_DIR [TRACE TRACE | --log]

Without traces it tiles two public captures of ../shared to 1 GB each, once, into BUILD_DIR/bench,
and generates a 1 GB training log there. With --log it times only the log.
"""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
SOURCES = {
    "ascend": "pair-alexnet/npu/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json",
    "gpu": "kineto-resnet50-v100-2021/worker0.1623143089861.pt.trace.json.gz",
}
ROUNDS = 3


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


def measure(command: list[str | Path]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"bench: {command[0]} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024)


def make_traces(folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    traces = []
    for name, source in SOURCES.items():
        trace = folder / f"{name}.json"
        if not trace.exists():
            if not SHARED.exists():
                sys.exit("bench: there are no captures in ../shared to tile. Name two large traces: ./dev bench A B")
            print(f"making {trace}", file=sys.stderr)
            partial = trace.with_suffix(".partial")
            tool: list[str | Path] = [sys.executable, SHARED / "tools/make-big-trace"]
            subprocess.run([*tool, SHARED / "corpus" / source, "1000", partial], check=True, capture_output=True)
            partial.rename(trace)
        traces.append(trace)
    return traces


def bench_reading(build: Path, trace: Path) -> None:
    summary: list[str | Path] = [build / "npuscope", "summary", trace, "--format", "json"]
    measure(summary)  # Brings the file into the page cache for both.
    # The two take turns, so that a spell of load on the machine slows both.
    baselines: list[Cost] = []
    costs: list[Cost] = []
    for _ in range(ROUNDS):
        costs.append(measure(summary))
        baselines.append(measure([build / "tests/bench_baseline", trace]))
        costs.append(measure(summary))
    baseline = statistics.median(cost.seconds for cost in baselines)
    seconds = statistics.median(cost.seconds for cost in costs)
    peak = max(cost.peak_bytes for cost in costs)
    size = trace.stat().st_size
    print(f"{trace.name}, {size / 1e6:,.0f} MB")
    print(f"  summary         {baseline / seconds:5.1f} times faster than the baseline "
          f"({seconds:.2f} s against {baseline:.2f} s)")
    print(f"  peak memory     {peak / size:5.2f} of the file ({peak / 1e6:.0f} MB)")


def bench_window(build: Path, trace: Path, other: Path) -> None:
    output = subprocess.run([build / "tests/bench_window", trace, other], check=True, stdout=subprocess.PIPE, text=True)
    figures = {name: float(value) for name, value in map(str.split, output.stdout.splitlines())}
    opening = figures["open"] + figures["open_other"]
    print(f"  timeline frame  {figures['frame_p99'] / 0.016:5.2f} of 16 ms at the 99th percentile "
          f"({figures['frame_p99'] * 1e3:.1f} ms; median {figures['frame_median'] * 1e3:.1f} ms)")
    print(f"  compare         {figures['compare'] / opening:5.2f} of opening it and {other.name} for the window "
          f"({figures['compare']:.3f} s after {opening:.2f} s)")


def log_lines(step: int) -> str:
    """One step of a TF-Adapter job: four lines of the adapter, then the script's own."""
    seconds, tenths = divmod(step, 10)
    stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(1_700_000_000 + seconds)) + f".{tenths}00000"
    adapter = f"{stamp}: I tf_adapter/kernels/geop_npu.cc:700]"
    return (f"{adapter} [GEOP] Begin GeOp::ComputeAsync, kernel_name:GeOp3_0, num_inputs:2, num_outputs:1\n"
            f"{adapter} The cached graph id: 11 no need to rebuild\n"
            f"{adapter} [GEOP] End GeOp::ComputeAsync, kernel_name:GeOp3_0, ret_status:success [0 ms]\n"
            f"{adapter} [GEOP] RunGraphAsync callback, status:0, kernel_name:GeOp3_0[ {90_000 + step % 977}us]\n"
            f"{stamp} INFO epoch {step // 5000} step {step} loss = {1000 / (step + 100):.5f} "
            f"lr = 0.001 time: {0.095 + step % 11 / 1000:.3f}\n")


def make_log(folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    log = folder / "train.log"
    if not log.exists():
        print(f"making {log}", file=sys.stderr)
        partial = log.with_suffix(".partial")
        with partial.open("w", encoding="ascii") as file:
            step = size = 0
            while size < 1_000_000_000:
                step += 1
                size += file.write(log_lines(step))
        partial.rename(log)
    return log


def plain_read_seconds(path: Path) -> float:
    buffer = bytearray(1 << 20)
    started = time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.readinto(buffer):
            pass
    return time.perf_counter() - started


def bench_log(build: Path) -> None:
    log = make_log(build / "bench")
    plain = min(plain_read_seconds(log) for _ in range(2))  # The first brings it into the page cache.
    costs = [measure([build / "npuscope", "summary", log, "--format", "json"]) for _ in range(3)]
    seconds = statistics.median(cost.seconds for cost in costs)
    peak = max(cost.peak_bytes for cost in costs)
    size = log.stat().st_size
    print(f"{log.name}, {size / 1e6:,.0f} MB")
    print(f"  summary         {size / 1e6 / seconds:5.0f} MB/s, {seconds / plain:.1f} times a plain read "
          f"({seconds:.2f} s against {plain:.2f} s)")
    print(f"  peak memory     {peak / size:5.2f} of the file ({peak / 1e6:.0f} MB)")


def main() -> None:
    if sys.argv[2:] == ["--log"]:
        bench_log(Path(sys.argv[1]))
        return
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    build = Path(sys.argv[1])
    traces = [Path(name) for name in sys.argv[2:]] or make_traces(build / "bench")
    kernel = subprocess.run([build / "tests/bench_baseline"], check=True, capture_output=True, text=True).stdout
    print(f"{os.cpu_count()} cores, simdjson kernel {kernel.strip()}")
    for trace, other in zip(traces, reversed(traces)):
        bench_reading(build, trace)
        bench_window(build, trace, other)
    if len(sys.argv) == 2:
        bench_log(build)


if __name__ == "__main__":
    main()
