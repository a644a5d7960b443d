"""A reservoir that tunes itself, and many origins of one long driven series."""

import statistics

from case import REFERENCE, Case, column, expect_close

RESERVOIRPY = (
    "numpy==2.4.6",
    "scipy==1.17.1",
    "pandas==3.1.2",
    "pyarrow==27.0.0",
    "reservoirpy==0.4.3",
    "threadpoolctl==3.6.0",
)
NARMA = "data/series/narma10.tsv"


def both_follow_lorenz() -> None:
    truth = column("whole.tsv", "x")[3000:]
    for side in ("ours", "peer"):
        for value, true in zip(column(f"{side}.tsv", "x"), truth, strict=True):
            expect_close(side, value, true, 0.1)


def no_larger_error() -> None:
    """The two draw different reservoirs, so allow a fifth."""
    truth = column("input.tsv", "y")[2000:2300]
    ours, peer = (
        statistics.fmean((y - true) ** 2 for y, true in zip(column(name, "y"), truth, strict=True))
        for name in ("ours.tsv", "peer.tsv")
    )
    if ours**0.5 > 1.2 * peer**0.5:
        raise AssertionError(f"our mean squared error is {ours}, and the peer's {peer}")


CASES = [
    Case(
        name="esn-tuned",
        prepare="gen-dynamics --model lorenz --rows 3050 > whole.tsv; "
        "head -n 3001 whole.tsv > input.tsv",
        ours="esn-train input.tsv | esn-predict --horizon 50 > ours.tsv",
        peers=("with_reservoirpy_tuning.tuned",),
        packages=RESERVOIRPY,
        check=both_follow_lorenz,
        target=2,
    ),
    Case(
        name="esn-origins",
        prepare=f"cp '{REFERENCE / NARMA}' input.tsv",
        ours="esn-train --inputs u --input-scale 0.1 --leak 1 --radius 0.9 --ridge 1e-7 "
        "--origins 2000:2299 input.tsv | esn-predict --horizon 1 > ours.tsv",
        peers=("with_reservoirpy_tuning.origins",),
        packages=RESERVOIRPY,
        check=no_larger_error,
        target=2,
        needs=NARMA,
    ),
]
