#!/usr/bin/env python3
"""Writes a synthetic memory snapshot as PyTorch does: each event has its own list of frames, and the frames are shared.

usage: snapshot.py EVENTS FILE
"""

import pickle
import sys
from pathlib import Path

SITES = 500
LIBRARY_FRAMES = 20


def snapshot(events: int) -> dict[str, object]:
    library = [{"filename": "/site-packages/torch/nn/modules/module.py", "line": line, "name": "_call_impl"} for line in range(LIBRARY_FRAMES)]
    stacks = [[{"filename": "/src/model.py", "line": site, "name": "forward"}, *library] for site in range(SITES)]
    history: list[dict[str, object]] = []
    while len(history) < events:
        for action in ("alloc", "free_requested", "free_completed"):
            history += ({"action": action, "addr": (1 << 44) + (site << 22), "size": 4096 * (site + 1), "stream": 0, "frames": list(stacks[site])}
                        for site in range(SITES))
    size = SITES << 22
    segment = {"device": 0, "address": 1 << 44, "total_size": size, "active_size": 0, "stream": 0, "is_expandable": False,
               "blocks": [{"address": 1 << 44, "size": size, "requested_size": 0, "state": "inactive", "frames": []}]}
    return {"segments": [segment], "device_traces": [history]}


if __name__ == "__main__":
    with Path(sys.argv[2]).open("wb") as file:
        pickle.dump(snapshot(int(sys.argv[1])), file, protocol=4)
