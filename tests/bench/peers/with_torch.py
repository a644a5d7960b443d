import numpy as np
import pandas as pd
import torch
from torch import nn

CUTS, FOLDS, EPOCHS, BATCH = 199, 5, 20, 32


def warm_up() -> None:
    """The optimiser imports much of the library when it is first used."""
    torch.optim.Adam(nn.Linear(1, 1).parameters(), fused=True).step()


def confusion() -> None:
    """One network with an output per cut."""
    table = pd.read_csv("input.tsv", sep="\t")
    inputs = torch.tensor(table.filter(regex="^x").to_numpy(), dtype=torch.float32)
    phi = torch.tensor(table["phi"].to_numpy())
    cuts = torch.linspace(phi.min(), phi.max(), CUTS + 2)[1:-1]
    sides = (phi[:, None] > cuts).float()
    errors = torch.zeros(CUTS)
    for fold in range(FOLDS):
        held = torch.arange(len(phi)) % FOLDS == fold
        x, y = inputs[~held], sides[~held]
        network = nn.Sequential(
            nn.Linear(x.shape[1], 128), nn.ReLU(), nn.Dropout(0.1), nn.Linear(128, CUTS)
        )
        network[-1].bias.data = torch.logit(y.mean(0), eps=1e-3)
        optimizer = torch.optim.Adam(network.parameters(), lr=1e-3, fused=True)
        for _ in range(EPOCHS):
            for batch in torch.randperm(len(x)).split(BATCH):
                optimizer.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(
                    network(x[batch]), y[batch]
                ).backward()
                optimizer.step()
        with torch.no_grad():
            errors += ((network.eval()(inputs[held]) > 0) != sides[held].bool()).sum(0)
    curve = pd.DataFrame({"cut": cuts, "accuracy": 1 - errors / len(phi)})
    curve.to_csv("peer.tsv", sep="\t", index=False)


def embed_models() -> None:
    """The same autoencoder on the models' readouts and states, shrunk and scaled alike."""
    table = pd.read_csv("input.tsv", sep="\t", engine="pyarrow")
    blocks = [torch.tensor(np.loadtxt(table[name], delimiter=",")) for name in ("readout", "state")]
    norms = blocks[0].norm(dim=1, keepdim=True)
    blocks[0] *= (4 * norms.quantile(0.1) / norms).clamp(max=1) ** 2
    data = torch.cat([(b - b.mean(0)) / b.var(0).mean().sqrt() for b in blocks], 1).float()
    width = data.shape[1]
    encoder = nn.Sequential(nn.Linear(width, 64), nn.Tanh(), nn.Linear(64, 12), nn.Sigmoid())
    network = nn.Sequential(encoder, nn.Linear(12, 64), nn.Tanh(), nn.Linear(64, width))
    optimizer = torch.optim.Adam(network.parameters(), lr=0.003, fused=True)
    for _ in range(800):
        batch = data[torch.randint(len(data), (128,))]
        optimizer.zero_grad()
        nn.functional.mse_loss(network(batch), batch).backward()
        optimizer.step()
    with torch.no_grad():
        codes = pd.DataFrame(encoder(data)).assign(error=((network(data) - data) ** 2).mean(1))
    codes.to_csv("peer.tsv", sep="\t", index=False)
