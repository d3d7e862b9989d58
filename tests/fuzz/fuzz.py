#!/usr/bin/env python3
"""Runs the fuzzer on each reader. Seeds are cut from ../shared/corpus if it is there.

usage: fuzz.py FUZZ_BUILD_DIR [--seconds N] [TARGET...]
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
MARKER = b"\n--8<--\n"
OUTPUT = "ASCEND_PROFILER_OUTPUT/"
PROF_HOST = ("compact.task_track", "api_event.data", "compact.node_basic_info", "additional.tensor_info",
             "additional.hash_dic", "additional.type_info_dic", "compact.expand_stream_spec")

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
    "ascend-db": ("db-*", 900_000, {"ascend_pytorch_profiler.db": "[am][s]*.db"}),
    "nsight": ("nsys-*", 600_000, {"a.sqlite": "*.sqlite"}),
    "mindspore1": ("ms1-*", 2500, {name.replace("*", "0"): name for name in (
        "output_timeline_data_*.txt", "aicpu_intermediate_*.csv", "step_trace_raw_*_detail_time.csv",
        "aicore_intermediate_*_detail.csv", "framework_raw_*.csv")}),
    "mindspore-gpu": ("msgpu-*", 2500, {name: name for name in ("activity_execute_timestamp_0.txt", "gpu_op_execute_timestamp_0.txt")}),
    "xplane": ("xplane-*", 40_000, {"a.pb": "*.xplane.pb"}),
    "archive": ("", 0, {"a.zip": ""}),
    "saved": ("", 0, {"a.npuscope": ""}),
    "log": ("log-*", 5000, {"a.log": "*.*"}),
    "monitor": ("smi-*", 4000, {"a.txt": "*.*"}),
    "side-files": ("side-*", 3000, {"fusion_result.json": "fusion_result*", "fusion_switch.cfg": "*.cfg", "check_result.tf.json": "check*"}),
}


def head(file: Path, size: int) -> bytes:
    content = file.read_bytes()
    return (gzip.decompress(content) if content[:2] == b"\x1f\x8b" and "cut" not in str(file) else content)[:size]


def write_seeds(target: str, seeds: Path) -> None:
    cases, size, files = TARGETS[target]
    for case in sorted(CORPUS.glob(cases)) if cases else []:
        found = [max(case.rglob(pattern), key=lambda file: file.stat().st_size * file.is_file(), default=None) for pattern in files.values()]
        if any(found):
            (seeds / case.name).write_bytes(MARKER.join(head(file, size) if file and file.is_file() else b"" for file in found))
    if target == "archive":
        (seeds / "ops.csv").write_text("Name,Start Time(us),Duration(us)\na,1,2\n")
        for kind in ("zip", "gnutar", "7zip"):
            subprocess.run(["cmake", "-E", "tar", "cf", kind, f"--format={kind}", "ops.csv"], cwd=seeds, check=True)
        for arguments in (["czf", "gz"], ["cf", "zst", "--zstd"]):
            subprocess.run(["cmake", "-E", "tar", *arguments, "ops.csv"], cwd=seeds, check=True)
    for sample in (Path(__file__).parent.parent / "samples").glob("*.npuscope") if target == "saved" else []:
        (seeds / sample.name).write_bytes(sample.read_bytes())


def fuzz(build: Path, target: str, seconds: int) -> bool:
    seeds = build / "inputs" / target
    seeds.mkdir(parents=True, exist_ok=True)
    write_seeds(target, seeds)
    environment = os.environ | {"NPUSCOPE_FUZZ_FILES": ":".join(TARGETS[target][2])}
    command = [build / "tests" / "fuzz_reader", seeds, f"-max_total_time={seconds}", "-timeout=20",
               f"-artifact_prefix={build}/{target}-", "-print_final_stats=1"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    runs = re.search(r"executed_units: (\d+)", result.stderr)
    report = "clean" if result.returncode == 0 else "\n" + "\n".join(line for line in result.stderr.splitlines() if not re.match(r"#\d+\t", line))
    print(f"fuzz {target}: {runs[1] if runs else 0} inputs, {report}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    options = parser.parse_intermixed_args()
    if not CORPUS.exists():
        print("there is no corpus in ../shared, so most targets start without seeds")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda target: fuzz(options.build, target, options.seconds), options.targets))) else 1


if __name__ == "__main__":
    sys.exit(main())
