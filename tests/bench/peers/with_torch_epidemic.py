"""gru-train's network and recipe in PyTorch. It writes gru/1, so gru-predict can run its model."""

import math

import numpy as np
import pandas as pd
import torch

WINDOW, HORIZON, UNITS, DENSE, STEPS, BATCH, RATE = 10, 7, 32, 64, 2000, 256, 0.005
INPUTS = ["I", "S", "R", "new"]
CONSTANTS = ["rate", "gamma"]
FEATURES = ["nodes", "edges", "degree_mean", "degree_variance"]


class Forecaster(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gru = torch.nn.GRU(len(INPUTS), UNITS)
        self.joint = torch.nn.Linear(UNITS + len(CONSTANTS + FEATURES), DENSE)
        self.output = torch.nn.Linear(DENSE, HORIZON)

    def forward(self, windows: torch.Tensor, statics: torch.Tensor) -> torch.Tensor:
        state = self.gru(windows)[1][0]
        return self.output(torch.relu(self.joint(torch.cat([state, statics], 1))))

    def flat(self) -> np.ndarray:
        gru = self.gru
        parts = [gru.weight_ih_l0, gru.bias_ih_l0, gru.weight_hh_l0, gru.bias_hh_l0]
        parts += [*self.joint.parameters(), *self.output.parameters()]
        return np.concatenate([part.detach().numpy().T.ravel() for part in parts])


def optimise(
    rows: torch.Tensor, origins: torch.Tensor, targets: torch.Tensor, steps: int
) -> Forecaster:
    model = Forecaster()
    adam = torch.optim.Adam(model.parameters(), fused=True)
    series, statics = rows[:, : len(INPUTS)].contiguous(), rows[origins, len(INPUTS) :]
    lags = torch.arange(1 - WINDOW, 1)[:, None]
    for step in range(steps):
        done = (step + 0.5) / steps
        adam.param_groups[0]["lr"] = RATE * min(done / 0.02, 1) * (1 + math.cos(math.pi * done)) / 2
        batch = torch.randint(len(origins), (BATCH,))
        forecast = model(series[origins[batch] + lags], statics[batch])
        adam.zero_grad()
        torch.nn.functional.mse_loss(forecast, targets[batch]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
        adam.step()
    return model


def warm_up() -> None:
    rows = torch.zeros(WINDOW, len(INPUTS + CONSTANTS + FEATURES))
    optimise(rows, torch.tensor([WINDOW - 1]), torch.zeros(1, HORIZON), 2)


def train() -> None:
    table = pd.read_csv("input.tsv", sep="\t", engine="pyarrow")
    table = table.merge(pd.read_csv("features.tsv", sep="\t"), on="graph")
    raw = table[INPUTS + CONSTANTS + FEATURES].to_numpy(float)
    shares = raw[:, :4] / raw[:, :3].sum(1, keepdims=True)
    scaled = np.column_stack([shares ** [0.5, 1, 0.5, 0.5], np.log(raw[:, 4:])])
    center, spread = scaled.mean(0), scaled.std(0)
    origins = np.flatnonzero(table["time"] >= WINDOW - 1)
    ends = np.flatnonzero(table["I"] == 0)
    last = ends[np.searchsorted(ends, origins)]
    later = np.minimum(origins[:, None] + np.arange(1, HORIZON + 1), last[:, None])
    changes = shares[later, 0] - shares[origins, :1]
    change = np.sqrt((changes**2).mean())
    rows = torch.from_numpy((scaled - center) / spread).float()
    model = optimise(
        rows, torch.from_numpy(origins), torch.from_numpy(changes / change).float(), STEPS
    )

    scales = ["root", "share", "root", "flow-root"] + ["log"] * len(CONSTANTS + FEATURES)
    lists = {"inputs": INPUTS, "constants": CONSTANTS, "features": FEATURES, "scales": scales}
    lists |= {"center": center, "spread": spread, "low": raw.min(0), "high": raw.max(0)}
    lists |= {"change": [change], "parameters": model.flat()}
    row = {name: ",".join(map(str, values)) for name, values in lists.items()}
    row |= {"targets": 1, "step": 1, "window": WINDOW, "horizon": HORIZON, "units": UNITS}
    row |= {"dense": DENSE, "format": "gru/1"}
    pd.DataFrame([row]).to_csv("peer.tsv", sep="\t", index=False)
