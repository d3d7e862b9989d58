"""Record the console output of real PyTorch jobs whose step time and ending are known.

Run `python record.py [NAME ...]` on Linux, in an environment with torch, transformers, accelerate,
lightning and rich. It writes NAME.log for each scenario (all by default) and planted.json beside
itself. The jobs run offline on the CPU, and each is this script again with `--job`.
"""

import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).resolve()
STEPS = 24
FAULT_STEP = 16
CUE = "cue"  # A job creates this file when it is time to signal it or to copy its log.
ERROR = "label 7 is out of range"


@dataclass
class Scenario:
    """One log. An ending is "killed" if a signal from outside caused it, and "crashed" if the job did."""

    name: str
    ending: str
    trainer: str = "loop"
    ranks: int = 0  # Zero means a single process without torchrun.
    fault: str = "none"
    rank: int | None = None
    cause: str | None = None
    step_ms: int = 250
    action: str = ""  # This is what the recorder does at the cue.
    earlier: "Scenario | None" = None  # This launch writes to the same file first.


CRASH = Scenario("torchrun_error", "crashed", ranks=3, fault="raise", rank=1, cause=ERROR)
SCENARIOS = [
    Scenario("single_finished", "finished"),
    Scenario("single_caught", "finished", fault="caught"),
    Scenario("single_caught_cut", "unfinished", fault="caught", action="copy"),
    Scenario("single_ctrl_c", "interrupted", action="ctrl_c"),
    Scenario("torchrun_finished", "finished", ranks=2),
    Scenario("torchrun_ctrl_c", "interrupted", ranks=2, action="ctrl_c"),
    Scenario("torchrun_sigterm", "killed", ranks=2, action="terminate", cause="got signal: 15"),
    Scenario("torchrun_sigkill", "killed", ranks=3, fault="kill", rank=1, cause="SIGKILL"),
    CRASH,
    Scenario("torchrun_segfault", "crashed", ranks=2, fault="segfault", rank=1, cause="SIGSEGV"),
    Scenario("torchrun_hang", "crashed", ranks=2, fault="hang", cause="Timed out"),
    Scenario("torchrun_restart", "finished", ranks=2, fault="raise_once", rank=1),
    Scenario("torchrun_appended", "finished", ranks=2, rank=1, step_ms=400, earlier=CRASH),
    Scenario("trainer_bar", "finished", trainer="hf"),
    Scenario("trainer_no_bar", "finished", trainer="hf_no_bar"),
    Scenario("trainer_error", "crashed", trainer="hf", fault="raise", cause=ERROR),
    Scenario("lightning_finished", "finished", trainer="lightning"),
    Scenario("lightning_rich", "finished", trainer="lightning_rich"),
    Scenario("lightning_ctrl_c", "interrupted", trainer="lightning", action="ctrl_c"),
]


class Pacer:
    """Makes each step last the same time, and plants the fault."""

    def __init__(self, fault: str, step_ms: int) -> None:
        # The fault belongs to rank 1, or to the only process.
        self.fault = fault if os.environ.get("RANK", "1") == "1" else "none"
        self.seconds = step_ms / 1000
        self.deadline = 0.0
        self.step = 0

    def advance(self) -> None:
        self.step += 1
        self.deadline = (self.deadline or time.monotonic()) + self.seconds
        time.sleep(max(0.0, self.deadline - time.monotonic()))
        if self.step != FAULT_STEP:
            return
        Path(CUE).touch()
        first_attempt = os.environ.get("TORCHELASTIC_RESTART_COUNT") == "0"
        if self.fault == "raise" or (self.fault == "raise_once" and first_attempt):
            raise ValueError(ERROR)
        if self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "segfault":
            import ctypes

            ctypes.string_at(0)
        if self.fault == "hang":
            time.sleep(60)


def run_loop(pacer: Pacer) -> None:
    import torch
    import torch.distributed as dist

    rank = int(os.environ.get("RANK", "0"))
    logging.basicConfig(level=logging.INFO, format=f"%(asctime)s %(levelname)s [rank {rank}] %(message)s")
    model = torch.nn.Linear(8, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    if "RANK" in os.environ:
        # The store outlives a restart, so each attempt keeps its addresses under its own prefix.
        store, _, size = next(dist.rendezvous("env://"))
        store = dist.PrefixStore(os.environ["TORCHELASTIC_RESTART_COUNT"], store)
        dist.init_process_group("gloo", store=store, rank=rank, world_size=size, timeout=timedelta(seconds=8))
    for step in range(1, STEPS + 1):
        inputs = torch.randn(16, 8)
        loss = (model(inputs) - inputs[:, :1]).square().mean()
        optimizer.zero_grad()
        loss.backward()
        pacer.advance()
        if dist.is_initialized():
            for parameter in model.parameters():
                dist.all_reduce(parameter.grad)
        optimizer.step()
        logging.info("step %d/%d loss %.4f", step, STEPS, loss.item())
        if pacer.fault == "caught" and step in (FAULT_STEP // 2, FAULT_STEP):
            try:
                Path("samples/preview.txt").read_text()
            except OSError:
                logging.exception("could not read the preview sample")
    logging.info("training finished")
    if dist.is_initialized():
        dist.destroy_process_group()


def run_hugging_face(pacer: Pacer, bar: bool) -> None:
    import torch
    from transformers import Trainer, TrainingArguments

    class Model(torch.nn.Linear):
        def forward(self, inputs: torch.Tensor) -> dict[str, torch.Tensor]:
            pacer.advance()
            return {"loss": (super().forward(inputs) - inputs[:, :1]).square().mean()}

    arguments = TrainingArguments(
        "output", max_steps=STEPS, logging_steps=4, learning_rate=0.05, disable_tqdm=not bar,
        save_strategy="no", report_to="none", use_cpu=True)
    rows = [{"inputs": row} for row in torch.randn(STEPS * 8, 8)]
    Trainer(model=Model(8, 1), args=arguments, train_dataset=rows).train()


def run_lightning(pacer: Pacer, rich: bool) -> None:
    import lightning
    import torch
    from lightning.pytorch.callbacks import RichProgressBar, TQDMProgressBar

    class Model(lightning.LightningModule):
        def __init__(self) -> None:
            super().__init__()
            self.layer = torch.nn.Linear(8, 1)

        def training_step(self, inputs: torch.Tensor) -> torch.Tensor:
            pacer.advance()
            loss: torch.Tensor = (self.layer(inputs) - inputs[:, :1]).square().mean()
            self.log("loss", loss, prog_bar=True)
            return loss

        def configure_optimizers(self) -> torch.optim.Optimizer:
            return torch.optim.SGD(self.parameters(), lr=0.05)

    trainer = lightning.Trainer(
        max_epochs=2, accelerator="cpu", logger=False, enable_checkpointing=False,
        callbacks=[RichProgressBar() if rich else TQDMProgressBar()])
    trainer.fit(Model(), torch.utils.data.DataLoader(torch.randn(STEPS // 2 * 8, 8), batch_size=8))


def launch(scenario: Scenario) -> bytes:
    """Run one job as `COMMAND > FILE 2>&1` would, and return what the file holds."""
    command = [sys.executable]
    if scenario.ranks:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command += [f"{sys.prefix}/bin/torchrun", f"--nproc-per-node={scenario.ranks}",
                    "--master-addr=127.0.0.1", f"--master-port={port}",
                    f"--max-restarts={int(scenario.fault == 'raise_once')}"]
    command += [str(SCRIPT), "--job", scenario.trainer, scenario.fault, str(scenario.step_ms)]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "console").open("ab") as console:
        environment = {"PATH": f"{sys.prefix}/bin:{os.defpath}", "HOME": folder, "LANG": "C.UTF-8",
                       "GLOO_SOCKET_IFNAME": "lo", "HF_HUB_OFFLINE": "1"}
        job = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                               stdout=console, stderr=console, start_new_session=True)
        try:
            if scenario.action:
                while job.poll() is None and not Path(folder, CUE).exists():
                    time.sleep(0.01)
                time.sleep(0.1)  # This lands in the middle of the next step.
            if scenario.action == "ctrl_c":
                os.killpg(job.pid, signal.SIGINT)
            if scenario.action == "terminate":
                job.terminate()
            if scenario.action != "copy":
                job.wait(timeout=180)
            return anonymise(Path(console.name).read_bytes(), folder)
        finally:
            job.terminate()
            job.wait()


def anonymise(text: bytes, folder: str) -> bytes:
    for old, new in ((sys.prefix, "/opt/env"), (str(SCRIPT.parent), "/home/user/job"), (folder, "/home/user/job")):
        text = text.replace(old.encode(), new.encode())
    for host in (socket.getfqdn(), socket.gethostname()):
        text = re.sub(rb"\b" + re.escape(host.encode()) + rb"\b", b"node0", text)
    return text


def record(names: list[str]) -> None:
    # A shell may have started this script with SIGINT ignored, which the jobs would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    planted: list[dict[str, Any]] = []
    for scenario in SCENARIOS:
        log = SCRIPT.with_name(f"{scenario.name}.log")
        if not names or scenario.name in names:
            print(log.name, flush=True)
            log.write_bytes((launch(scenario.earlier) if scenario.earlier else b"") + launch(scenario))
        facts = {"log": log.name, "ending": scenario.ending, "rank": scenario.rank,
                 "step_ms": scenario.step_ms, "cause": scenario.cause}
        planted.append({key: value for key, value in facts.items() if value is not None})
    SCRIPT.with_name("planted.json").write_text(json.dumps(planted, indent=2) + "\n")


def run_job(trainer: str, fault: str, step_ms: str) -> None:
    pacer = Pacer(fault, int(step_ms))
    if trainer.startswith("hf"):
        run_hugging_face(pacer, bar=trainer == "hf")
    elif trainer.startswith("lightning"):
        run_lightning(pacer, rich=trainer == "lightning_rich")
    else:
        run_loop(pacer)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        run_job(*sys.argv[2:])
    else:
        record(sys.argv[1:])
