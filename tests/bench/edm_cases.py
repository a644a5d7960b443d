"""Simplex, S-map, cross mapping and the screen."""

from collections.abc import Callable

from case import Case, column, expect_close

PEERS = (
    *("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2", "polars==2.2.0"),
    *("pyEDM==2.5.7", "kedm==0.10.1", "fastccm==0.4.2", "torch==2.16.0"),
)


def lorenz(rows: int) -> str:
    return f"gen-dynamics --rows {rows} --every 0.1 --noise 0.05 | cut -f 2,3 > input.tsv"


def agree(name: str, tolerance: float) -> Callable[[], None]:
    """To a mean absolute difference, since kEDM and FastCCM work in single precision."""

    def check() -> None:
        pairs = list(zip(column("ours.tsv", name), column("peer.tsv", name), strict=True))
        expect_close(name, sum(abs(a - b) for a, b in pairs) / len(pairs), 0, tolerance)

    return check


def cross_map(rows: int, peers: tuple[str, ...], target: float) -> Case:
    return Case(
        name=f"edm-ccm-{rows}-rows",
        prepare=lorenz(rows),
        ours=f"edm-ccm --cause y --effect x -E 4 --sizes {rows // 10 - 1}:{rows}:{rows // 10 - 1} "
        "input.tsv > ours.tsv",
        peers=peers,
        packages=PEERS,
        check=agree("rho", 0.005),
        target=target,
    )


CASES = [
    Case(
        name="edm-simplex",
        prepare=lorenz(100_000),
        ours="edm-simplex --columns x -E 4 input.tsv > ours.tsv",
        peers=("with_scipy_edm.simplex",),  # pyEDM takes minutes at this size
        packages=PEERS,
        check=agree("predicted", 1e-9),
        target=3,
    ),
    Case(
        name="edm-smap",
        prepare=lorenz(5000),
        ours="edm-smap --columns x -E 4 --theta 2 input.tsv > ours.tsv",
        peers=("with_fastccm_edm.smap", "with_kedm_edm.smap"),
        packages=PEERS,
        check=agree("predicted", 0.02),
        target=5,
    ),
    cross_map(1000, ("with_kedm_edm.ccm", "with_pyedm_edm.ccm"), 3),
    cross_map(10_000, ("with_kedm_edm.ccm",), 8),
    Case(
        name="edm-pairs",
        prepare="gen-dynamics --every 0.1 --noise 0.05 --spurious 197 | cut -f 2- > input.tsv",
        ours="edm-ccm -E 4 --sizes all input.tsv > ours.tsv",
        peers=("with_kedm_edm.pairs", "with_fastccm_edm.pairs"),
        packages=PEERS,
        check=agree("rho", 0.001),
        target=2,
    ),
    # The peer gives no permutation p. The second case shows that ours is quicker even with it.
    *(
        Case(
            name=name,
            prepare="gen-dynamics --model repressilator --rows 200 --snapshots --spurious 36 | "
            "cut -f 2- > input.tsv",
            ours=f"edm-screen --target a_D,b_R1 {options} input.tsv > ours.tsv",
            peers=("with_kedm_edm.screen",),
            packages=PEERS,
            check=agree("delta_nrmse", 0.01),
            target=2,
        )
        for name, options in (("edm-screen", "--permutations 0"), ("edm-screen-with-p", ""))
    ),
]
