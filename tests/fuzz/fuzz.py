#!/usr/bin/env python3
"""Runs the fuzzer on each reader. Seeds are cut from ../shared/corpus if it is there.

usage: fuzz.py FUZZ_BUILD_DIR [--seconds N] [--runs N] [TARGET...]
"""

import argparse
import gzip
import os
import pickle
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
MARKER = b"\n--8<--\n"
OUTPUT = "ASCEND_PROFILER_OUTPUT/"
PROF_HOST = ("compact.task_track", "api_event.data", "compact.node_basic_info", "additional.tensor_info",
             "additional.hash_dic", "additional.type_info_dic", "compact.expand_stream_spec")
PROF_GRAPHS = ("additional.context_id_info", "additional.capture_op_info", "variable.capture_op_info", "compact.hccl_op_info",
               "additional.hccl_info", "additional.task_memory_info")

# For each target: the corpus cases to seed it from, the bytes taken of a file, and each file's name with the
# pattern that finds its seed.
TARGETS: dict[str, tuple[str, int, dict[str, str]]] = {
    "trace": ("[tkpx]*", 6000, {"a.json": "*.json*"}),
    "op-table": ("[ctp]*", 4000, {"a.csv": "[ok]*.csv"}),
    "export": ("p[tra]*", 1500, {OUTPUT + name: name.replace(".", "*.") for name in (
        "kernel_details.csv", "trace_view.json", "step_trace.csv", "task_time.csv", "memory_record.csv",
        "operator_memory.csv", "npu_mem.csv", "communication.json")}),
    "job": ("job-*", 1280, {"info.json.0": "info.json.*", "sample.json": "sample.json"} | {
        f"{stem}.0.slice_0": f"*{part}*slice_0" for stem, part in {
            "hwts.data": "hwts", "training_trace": "training_trace", "ts_track.data": "ts_track", "aicore.data": "aicore",
            "Framework.task_desc_info": "task_desc", "Framework.vm.graph_desc_info": "graph_desc",
            "Framework.tensor_data_info": "tensor_data", "Framework.hash_dic": "hash_dic", "Framework.point": "point",
            "DATA_PREPROCESS.AICPU": "AICPU"}.items()}),
    "raw-prof": ("rawprof-*", 16000, {f"host/data/aging.{stem}.slice_0": f"*{stem}.slice_0" for stem in PROF_HOST} | {
        f"host/{name}": name for name in ("info.json", "host_start.log", "start_info")} | {
        f"device_0/{name}": Path(name).name for name in (
            "info.json.0", "sample.json", "start_info.0", "dev_start.log.0", "host_start.log.0",
            "data/stars_soc.data.0.slice_0", "data/ffts_profile.data.0.slice_0")}),
    "raw-graphs": ("*raw*", 1024, {f"host/data/aging.{stem}.slice_0": f"*{stem}.slice_0" for stem in PROF_HOST[:6] + PROF_GRAPHS} | {
        f"device_0/{name}": Path(name).name for name in ("info.json.0", *(f"data/{stem}.0.slice_0" for stem in (
            "stars_soc.data", "ts_track.data", "lpmInfoConv.data", "npu_mem.app")))}),
    "framework": ("", 0, {f"FRAMEWORK/torch.{name}": "" for name in (
        "op_range", "op_mark", "memory_usage", "python_tracer_hash", "python_tracer_func", "gc_record")} | {"profiler_info.json": ""}),
    "totals": ("[cn]s[vy]*", 1500, {"a.csv": "*.csv"}),
    "kernel-test": ("opprof-*-board", 1500, {name: name for name in ("OpBasicInfo.csv", "PipeUtilization.csv",
                                                                   "Memory.csv", "L2Cache.csv")}),
    "simulator": ("opprof-*-sim", 2500, {f"core0.{core}/trace.json": "trace.json" for core in ("cubecore0", "veccore0")}),
    "ascend-db": ("db-*", 900_000, {"ascend_pytorch_profiler.db": "[am][s]*.db"}),
    "nsight": ("nsys-*", 600_000, {"a.sqlite": "*.sqlite"}),
    "mindspore1": ("ms1-*", 2500, {name.replace("*", "0"): name for name in (
        "output_timeline_data_*.txt", "aicpu_intermediate_*.csv", "step_trace_raw_*_detail_time.csv",
        "aicore_intermediate_*_detail.csv", "framework_raw_*.csv")}),
    "mindspore-gpu": ("msgpu-*", 2500, {name: name for name in ("activity_execute_timestamp_0.txt", "gpu_op_execute_timestamp_0.txt")}),
    "xplane": ("xplane-*", 40_000, {"a.pb": "*.xplane.pb"}),
    "archive": ("", 0, {"a.zip": ""}),
    "saved": ("", 0, {"a.npuscope": ""}),
    "snapshot": ("", 0, {"snapshot.pkl": ""}),
    "log": ("log-*", 5000, {"a.log": "*.*"}),
    "tensorboard": ("log-tensorboard", 5000, {"events.out.tfevents.1": "*tfevents*"}),
    "trainer-state": ("log-trainer-state", 5000, {"trainer_state.json": "*.json"}),
    "metrics-table": ("log-metrics-csv", 3000, {"metrics.csv": "*.csv"}),
    "rank-logs": ("log-[chmos]*", 3000, {"rank0.log": "*.log", "rank1.log": "*.log"}),
    "monitor": ("smi-*", 4000, {"a.txt": "*.*"}),
    "side-files": ("side-*", 3000, {"fusion_result.json": "fusion_result*", "fusion_switch.cfg": "*.cfg", "check_result.tf.json": "check*"}),
}


def head(file: Path, size: int) -> bytes:
    content = file.read_bytes()
    return (gzip.decompress(content) if content[:2] == b"\x1f\x8b" and "cut" not in str(file) else content)[:size]


def framed(tag: int, body: bytes) -> bytes:
    return struct.pack("<HI", tag, len(body)) + body


def framework_seed() -> bytes:
    """No public capture has these files."""
    ranges = b"".join(framed(1, struct.pack("<7q2x", start, end, 1, 1, 9, 9, 0) + framed(2, name) + framed(3, b"float") + framed(4, b"8,3"))
                      for start, end, name in ((10, 900, b"ProfilerStep#1"), (20, 90, b"aten::mul")))
    marks = b"".join(framed(1, struct.pack("<5q", 30 + kind, kind, 5, 9, 1) + framed(1, b"mul")) for kind in range(4))
    memory = framed(1, struct.pack("<7q5B2q", 64, 40, 512, 512, 1024, 512, 0, 20, 0, 0, 0, 0, 9, 1))
    calls = b"".join(struct.pack("<4qB", 15 + 80 * kind, 9, 1, 7, kind) for kind in range(2))
    settings = b'{"start_info":{"syscnt_enable":true,"freq":100,"start_cnt":1,"start_monotonic":5},"end_info":{"collectionTimeEnd":9,"MonotonicTimeEnd":2}}'
    return MARKER.join((ranges, marks, memory, framed(1, struct.pack("<q", 7) + framed(1, b"a.py(3): f")), calls, struct.pack("<3q", 1, 50, 60), settings))


def graphs_seed() -> bytes:
    """Nor has one a collective or a fused graph. Task 1 is a piece of the first, and task 2 is the second."""
    def host(size: int, time: int, layout: str, *values: int, level: int = 0, kind: int = 0) -> bytes:
        return struct.pack("<HHIIIQ" + layout, 0x5A5A, level, kind, 7, size - 24, time, *values).ljust(size, b"\0")
    def logged(kind: int, task: int, tick: int) -> bytes:
        return struct.pack("<4HQ", kind, 0x6BD3, 5, task, tick).ljust(64, b"\0")
    calls = b"".join(host(40, start, "QQ", start + 8, 1, level=level, kind=1) for start, level in ((10, 10000), (11, 5500), (30, 10000)))
    tasks = b"".join(host(64, time, "4HQQ", 0, 5, task, 0, kind, 1) for time, task, kind in ((12, 1, 0), (32, 2, 1), (50, 3, 2)))
    return MARKER.join((
        tasks, calls, host(64, 31, "QIQ", 1, 0, 1), host(256, 31, "Q5I", 1, 1, 0, 2, 1, 8), b"1:op\n",
        b"10000_1:launch\n5500_1:master\n5000_0:KERNEL_AICORE\n5000_1:FFTS_PLUS\n5000_2:FLIP_TASK\n",
        host(256, 31, "QII", 1, 1, 0), b"", host(132, 5, "5I4xQQ", 0, 0, 5, 4, 0, 1, 1), host(64, 13, "BBQQQ", 0, 3, 1, 64, 42),
        host(256, 13, "Q", 1), host(256, 13, "5Q", 1, 8, 1, 8, 8), b'{"platform_version":"5"}',
        b"".join(logged(kind, task, tick) for tick, (kind, task) in enumerate(((0, 1), (1, 1), (0, 2), (34, 2), (35, 2), (1, 2)), 1)),
        struct.pack("<BBH4xQ4H16x", 1, 14, 40, 9, 5, 0, 0, 3), b"", struct.pack("<II3Q", 1, 0, 1, 0, 64)))


def snapshot_seed() -> bytes:
    """A cut snapshot has no result, so the head of a public one would reach little of the reader."""
    frames = [{"filename": "/site-packages/torch/optim/adam.py", "line": 5, "name": "step"}, {"filename": "a.py", "line": 300, "name": "f"}]
    history = [{"action": action, "addr": 1 << 44 | place << 22, "size": 3 << 20, "frames": list(frames[place % 2:])} for action, place in (
        ("segment_alloc", 0), ("alloc", 0), ("alloc", 1), ("free_requested", 1), ("free_completed", 1), ("free_requested", 3), ("segment_map", 2),
        ("alloc", 2), ("segment_unmap", 5))] + [{"action": "oom", "device_free": 9, "size": 1 << 33, "frames": frames}]
    blocks = [{"address": 1 << 44 | place << 22, "size": 1 << 22, "requested_size": 3 << 20, "state": state, "frames": frames}
              for place, state in enumerate(("active_allocated", "inactive", "active_allocated"))]
    segment = {"device": 0, "address": 1 << 44, "total_size": 3 << 22, "is_expandable": False, "blocks": blocks, "pool": (0, 1.5, None, b"x")}
    return pickle.dumps({"segments": [segment], "device_traces": [history, []]}, protocol=4)


def write_seeds(target: str, seeds: Path) -> None:
    cases, size, files = TARGETS[target]
    for case in sorted(CORPUS.glob(cases)) if cases else []:
        found = [max(case.rglob(pattern), key=lambda file: file.stat().st_size * file.is_file(), default=None) for pattern in files.values()]
        if any(found):
            (seeds / case.name).write_bytes(MARKER.join(head(file, size) if file and file.is_file() else b"" for file in found))
    if construct := {"framework": framework_seed, "raw-graphs": graphs_seed, "snapshot": snapshot_seed}.get(target):
        (seeds / "constructed").write_bytes(construct())
    if target == "archive":
        (seeds / "ops.csv").write_text("Name,Start Time(us),Duration(us)\na,1,2\n")
        for kind in ("zip", "gnutar", "7zip"):
            subprocess.run(["cmake", "-E", "tar", "cf", kind, f"--format={kind}", "ops.csv"], cwd=seeds, check=True)
        for arguments in (["czf", "gz"], ["cf", "zst", "--zstd"]):
            subprocess.run(["cmake", "-E", "tar", *arguments, "ops.csv"], cwd=seeds, check=True)
    for sample in (Path(__file__).parent.parent / "samples").glob("*.npuscope") if target == "saved" else []:
        (seeds / sample.name).write_bytes(sample.read_bytes())


def fuzz(build: Path, target: str, seconds: int, runs: int) -> bool:
    seeds = build / "inputs" / target
    seeds.mkdir(parents=True, exist_ok=True)
    write_seeds(target, seeds)
    environment = os.environ | {"NPUSCOPE_FUZZ_FILES": ":".join(TARGETS[target][2])}
    # zstd reserves a frame's whole window, up to 2 GiB, and touches only what it fills. Memory in use keeps its limit.
    command = [build / "tests" / "fuzz_reader", seeds, f"-max_total_time={seconds}", f"-runs={runs}", "-timeout=20", "-malloc_limit_mb=2050",
               f"-artifact_prefix={build}/{target}-", "-print_final_stats=1"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    executed = re.search(r"executed_units: (\d+)", result.stderr)
    report = "clean" if result.returncode == 0 else "\n" + "\n".join(line for line in result.stderr.splitlines() if not re.match(r"#\d+\t", line))
    print(f"fuzz {target}: {executed[1] if executed else 0} inputs, {report}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--runs", type=int, default=200_000, help="the most inputs, or -1 for no limit")
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    options = parser.parse_intermixed_args()
    if not CORPUS.exists():
        print("there is no corpus in ../shared, so most targets start without seeds")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda target: fuzz(options.build, target, options.seconds, options.runs), options.targets))) else 1


if __name__ == "__main__":
    sys.exit(main())
