"""The GRU and its recipe in PyTorch. It reads and writes gru/1, so models pass either way."""

import math

import numpy as np
import pandas as pd
import polars as pl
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

    def parts(self) -> list[torch.Tensor]:
        gru = self.gru
        parts = [gru.weight_ih_l0, gru.bias_ih_l0, gru.weight_hh_l0, gru.bias_hh_l0]
        return [part.data for part in (*parts, *self.joint.parameters(), *self.output.parameters())]

    def flat(self) -> np.ndarray:
        return np.concatenate([part.numpy().T.ravel() for part in self.parts()])

    def load(self, flat: np.ndarray) -> None:
        pieces = torch.from_numpy(flat).split([part.numel() for part in self.parts()])
        for part, piece in zip(self.parts(), pieces, strict=True):
            part.copy_(piece.reshape(part.shape[::-1]).t())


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


def predict() -> None:
    """From every origin, in batches that fit the cache."""
    stored = pl.read_csv("model.tsv", separator="\t", infer_schema=False).row(0, named=True)
    center, spread, low, high, change, parameters = (
        np.array(stored[name].split(","), float)
        for name in ("center", "spread", "low", "high", "change", "parameters")
    )
    model = Forecaster()
    model.load(parameters)
    features = pl.read_csv("features.tsv", separator="\t")
    table = pl.read_csv("test.tsv", separator="\t")
    table = table.join(features, on="graph", maintain_order="left")
    raw = table.select(INPUTS + CONSTANTS + FEATURES).to_numpy()
    people = raw[:, :3].sum(1, keepdims=True)
    statics = np.log(raw[:, 4:].clip(low[4:], high[4:]))
    scaled = np.column_stack([(raw[:, :4] / people) ** [0.5, 1, 0.5, 0.5], statics])
    rows = torch.from_numpy((scaled - center) / spread).float()
    series = rows[:, :4].contiguous()
    origins = np.flatnonzero(table["time"] >= WINDOW - 1)
    lags = torch.arange(1 - WINDOW, 1)[:, None]
    with torch.inference_mode():
        batches = torch.from_numpy(origins).split(512)
        outputs = torch.cat([model(series[batch + lags], rows[batch, 4:]) for batch in batches])
    infected = raw[origins, :1] + outputs.numpy() * change * people[origins]
    forecasts = table.select("graph", "run", origin="time")[origins.repeat(HORIZON)]
    forecasts = forecasts.with_columns(horizon=np.tile(np.arange(1, HORIZON + 1), len(origins)))
    forecasts.with_columns(
        time=pl.col("origin") + pl.col("horizon"), I=infected.clip(0, people[origins]).ravel()
    ).write_csv("peer.tsv", separator="\t")
