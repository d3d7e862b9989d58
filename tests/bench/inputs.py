"""Makes the benchmark's inputs, each once. Those that tile a public capture need ../shared."""

import gzip
import json
import os
import shutil
import sqlite3
import struct
import subprocess
import sys
import time
from array import array
from collections.abc import Callable
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
CORPUS = SHARED / "corpus"
TORCH_NPU = CORPUS / "pair-alexnet/npu/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT"
TRACES = {
    "ascend": TORCH_NPU / "trace_view.json",
    "gpu": CORPUS / "kineto-resnet50-v100-2021/worker0.1623143089861.pt.trace.json.gz",
}
GIGABYTE = 1_000_000_000


def made(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        print(f"making {path}", file=sys.stderr)
        partial = path.with_name(path.name + ".partial")
        path.parent.mkdir(exist_ok=True)
        make(partial)
        partial.rename(path)
    return path


def trace(folder: Path, name: str, megabytes: int = 1000) -> Path:
    tool: list[str | Path] = [sys.executable, SHARED / "tools/make-big-trace", TRACES[name], str(megabytes)]
    suffix = "" if megabytes == 1000 else f"-{megabytes}"
    return made(folder / f"{name}{suffix}.json", lambda out: subprocess.run([*tool, out], check=True, capture_output=True))


def gzipped(plain: Path) -> Path:
    def make(out: Path) -> None:
        with plain.open("rb") as source, gzip.open(out, "wb", compresslevel=6) as packed:
            shutil.copyfileobj(source, packed, 1 << 22)
    return made(plain.with_suffix(".json.gz"), make)


def damaged(plain: Path) -> Path:
    """One event in every 10 MB loses a quote."""
    def make(out: Path) -> None:
        with plain.open("rb") as source, out.open("wb") as copy:
            while block := source.read(10_000_000):
                copy.write(block[:-5000] + block[-5000:].replace(b'"pid"', b' pid"', 1))
    return made(plain.with_suffix(".damaged.json"), make)


def op_table(folder: Path, megabytes: int = 1000) -> Path:
    header, *rows = (TORCH_NPU / "kernel_details.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    column = header.split(",").index("Start Time(us)")
    cells = [row.split(",", column + 1) for row in rows]
    parts = [(",".join(row[:column]), *row[column].split("."), row[column + 1]) for row in cells]

    def make(out: Path) -> None:
        with out.open("w", encoding="utf-8") as file:
            size, copy = file.write(header), 0
            while size < megabytes * 1_000_000:
                size += file.write("".join(f"{a},{int(whole) + copy * 200_000}.{rest},{b}" for a, whole, rest, b in parts))
                copy += 1
    return made(folder / f"ops-{megabytes}.csv", make)


def table_beside_trace(folder: Path) -> tuple[Path, Path]:
    """A torch_npu folder with a trace of 5 GB, and its op table alone."""
    table = op_table(folder, 50)

    def make(out: Path) -> None:
        output = out / "ASCEND_PROFILER_OUTPUT"
        output.mkdir(parents=True)
        (output / "kernel_details.csv").hardlink_to(table)
        (output / "trace_view.json").hardlink_to(trace(folder, "ascend", 5000))
    return made(folder / "large_ascend_pt", make), table


def raw_job(folder: Path) -> Path:
    """Steps of 2,000 ops, each a start and an end record."""
    tasks = range(2000)

    def make(out: Path) -> None:
        out.mkdir()
        (out / "Framework.task_desc_info.0.slice_0").write_text("".join(f"Default/Op{task % 40}-op{task} 32 {task} 5\n" for task in tasks))
        step = array("Q", b"".join(struct.pack("<BxHxxHQI44x", (2 * task + end) % 16 * 16 + end, 0x6BD3, task, 0, 5) for task in tasks for end in (0, 1)))
        with (out / "hwts.data.0.slice_0").open("wb") as log, (out / "training_trace.data.0.slice_0").open("wb") as marks:
            for start in range(10**9, 10**9 + GIGABYTE // (8 * len(step)) * 2_100_000, 2_100_000):
                step[1::8] = array("Q", range(start, start + 2_000_000, 500))
                log.write(step)
                marks.write(struct.pack("<QHHQQHHQ", 1, 0, 0, start, 65535, 0, 0, start + 2_000_000))
    return made(folder / "job", make)


def database(folder: Path) -> Path:
    """A torch_npu database with its one step repeated 1,500 times."""
    strides = {"startNs": 200_000_000, "endNs": 200_000_000, "timestamp": 200_000_000, "allocationTime": 200_000_000,
               "releaseTime": 200_000_000, "globalTaskId": 100_000, "connectionId": 100_000, "callchainId": 100_000, "id": 100_000}
    tables = ("TASK", "COMPUTE_TASK_INFO", "COMMUNICATION_OP", "COMMUNICATION_TASK_INFO", "TASK_PMU_INFO", "CANN_API", "PYTORCH_API",
              "CONNECTION_IDS", "PYTORCH_CALLCHAINS", "STEP_TIME", "MEMORY_RECORD", "OP_MEMORY")

    def make(out: Path) -> None:
        out.write_bytes(next(CORPUS.glob("db-alexnet-two-ranks/rank1*/*/ascend*.db")).read_bytes())
        with sqlite3.connect(out) as db:
            db.execute("CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1499) SELECT i FROM n")
            for table in tables:
                columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
                shifted = ", ".join(f"{name} + i * {strides[name]}" if name in strides else name for name in columns)
                db.execute(f"INSERT OR IGNORE INTO {table} SELECT {shifted} FROM copies CROSS JOIN {table}")
    return made(folder / "ascend.db", make)


def ranks(folder: Path, count: int) -> Path:
    each = trace(folder, "ascend", 50)

    def make(out: Path) -> None:
        for rank in range(count):
            output = out / f"rank{rank}_ascend_pt" / "ASCEND_PROFILER_OUTPUT"
            output.mkdir(parents=True)
            (output / "trace_view.json").hardlink_to(each)
            (output.parent / f"profiler_info_{rank}.json").write_text(json.dumps({"rank_id": rank}))
    return made(folder / f"ranks-{count}", make)


def release(folder: Path, commit: str) -> Path:
    """The commands of an earlier commit of this project."""
    source, build = folder / f"release-{commit}/source", folder / f"release-{commit}/build"
    if not (build / "npuscope").exists():
        source.mkdir(parents=True, exist_ok=True)
        tree = subprocess.run(["git", "archive", commit], cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", source], input=tree, check=True)
        subprocess.run(["cmake", "-S", source, "-B", build, "-G", "Ninja", "-DNPUSCOPE_GUI=OFF", "-DNPUSCOPE_TESTS=OFF"], check=True, stdout=sys.stderr)
        subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count()), "--target", "npuscope"], check=True, stdout=sys.stderr)
    return build / "npuscope"


def lanes(folder: Path, count: int) -> Path:
    """5,000 kernels on each stream, under 20 names of its own."""
    def make(out: Path) -> None:
        with out.open("w", encoding="ascii") as file:
            file.write('{"schemaVersion":1,"traceEvents":[')
            for tick in range(5000):
                file.write("".join(f'{{"ph":"X","cat":"kernel","name":"kernel_{lane}_{tick % 20}","pid":0,"tid":{lane},'
                                   f'"ts":{1000 + tick * 10}.{lane:03},"dur":7,"args":{{"stream":{lane}}}}},\n' for lane in range(count)))
            file.write("{}]}")
    return made(folder / f"lanes-{count}.json", make)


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


def training_log(folder: Path) -> Path:
    def make(out: Path) -> None:
        with out.open("w", encoding="ascii") as file:
            step = size = 0
            while size < GIGABYTE:
                step += 1
                size += file.write(log_lines(step))
    return made(folder / "train.log", make)


def snapshot(folder: Path, events: int) -> Path:
    """Another process writes it, since the memory of this one would count in that of each command that it starts."""
    script = Path(__file__).with_name("snapshot.py")
    return made(folder / f"snapshot-{events}.pkl", lambda out: subprocess.run([sys.executable, script, str(events), out], check=True))


def million_ops_in_layers(folder: Path, demo_table: Path) -> Path:
    """The steps of the demo's transformer, over and over."""
    def make(out: Path) -> None:
        titles, *lines = demo_table.read_text().splitlines()
        rows = [line.split(",") for line in lines]
        steps, length = int(rows[-1][0]), float(rows[-1][-2]) + float(rows[-1][-1])
        with out.open("w") as table:
            print(titles, file=table)
            for copy in range(1_000_000 // len(rows) + 1):
                for step, *middle, start, duration in rows:
                    print(int(step) + copy * steps, *middle, f"{float(start) + copy * length:.3f}", duration, sep=",", file=table)
    return made(folder / "layers_kernel_details.csv", make)
