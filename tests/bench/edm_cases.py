"""Simplex, S-map, multiview, cross mapping, the screen, the selection and the model systems."""

from collections.abc import Callable
from pathlib import Path

from case import Case, column, expect_close, same_bytes
from case import rows as read_rows

PEERS = (
    *("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2", "polars==2.2.0"),
    *("pyEDM==2.5.7", "kedm==0.10.1", "fastccm==0.4.2", "torch==2.16.0"),
)
SYSTEMS = Path(__file__).resolve().parents[1] / "edm" / "systems.awk"
EXPRESSION = """awk 'BEGIN {
    for (gene = 0; gene <= 5000; gene++) {
        printf "%s", gene ? "g" gene : "gene"
        for (cell = 1; cell <= 2000; cell++)
            printf "\\t%s", gene ? int(100 * rand() ^ 8) : "c" cell
        print ""
    }
}'"""


def lorenz(rows: int) -> str:
    return f"gen-dynamics --rows {rows} --every 0.1 --noise 0.05 | cut -f 2,3 > input.tsv"


def agree(name: str, tolerance: float) -> Callable[[], None]:
    """To a mean absolute difference, since kEDM and FastCCM work in single precision."""

    def check() -> None:
        pairs = list(zip(column("ours.tsv", name), column("peer.tsv", name), strict=True))
        expect_close(name, sum(abs(a - b) for a, b in pairs) / len(pairs), 0, tolerance)

    return check


def same_best_error() -> None:
    expect_close("nrmse", column("ours.tsv", "nrmse")[-1], column("peer.tsv", "nrmse")[0], 1e-9)


def same_first_run() -> None:
    """The other runs start at random. Chaos would show a difference in any last bit."""
    ours, theirs = column("ours.tsv", "b_R1"), column("peer.tsv", "b_R1")
    expect_close("rows", len(ours), len(theirs), 0)
    for one, other in zip(ours[:1000], theirs[:1000], strict=True):
        expect_close("b_R1", one, other, 1e-9)


def both_find_the_tree() -> None:
    """Each must find nine in ten of the true links. We may claim at most two others."""
    truth = {tuple(line.split()[1:3]) for line in Path("truth.tsv").read_text().splitlines()}
    for path in ("peer.tsv", "ours.tsv"):
        found = {(row["cause"], row["effect"]) for row in read_rows(path) if row["link"] == "yes"}
        expect_close(f"links in {path}", len(found & truth), len(truth), len(truth) / 10)
    expect_close("false links", len(found - truth), 0, 2)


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
    Case(
        name="edm-granger",
        prepare="awk -v family=var20 -v runs=1 -v rows=1000 -v truth=truth.tsv "
        f"-f '{SYSTEMS}' | cut -f 2- > input.tsv",
        ours="edm-granger input.tsv > ours.tsv",
        peers=("with_tigramite_edm.pcmci",),
        packages=(*PEERS, "tigramite==5.2.10.1"),
        check=both_find_the_tree,
        target=100,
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
    # kEDM cannot give these two answers: with several columns it takes just two neighbours.
    Case(
        name="edm-multiview",
        prepare="gen-dynamics --rows 2000 --every 0.1 --noise 0.05 | cut -f 2- > input.tsv",
        ours="edm-multiview --target x -E 4 --library 1:1000 --predict 1001:1999 input.tsv "
        "> ours.tsv",
        peers=("with_scipy_edm.multiview", "with_pyedm_edm.multiview"),
        packages=PEERS,
        check=agree("predicted", 1e-9),
        target=2,
    ),
    Case(
        name="edm-select",
        prepare="gen-dynamics --model huisman --rows 300 --noise 0.1 --spurious 8 | cut -f 2- "
        "> input.tsv",
        ours="edm-select --method exhaustive -E 5 input.tsv > ours.tsv",
        peers=("with_scipy_edm.select",),
        packages=PEERS,
        check=same_best_error,
        target=2,
    ),
    Case(
        name="expression-import",
        prepare=f"{EXPRESSION} > input.tsv",
        ours="expression-import -q input.tsv > ours.tsv",
        peers=("with_polars_matrix.cells",),
        packages=("numpy==2.4.6", "polars==2.2.0"),
        check=same_bytes,
        target=2,
    ),
    *(
        Case(
            name=f"gen-dynamics-{name.replace('_', '-')}",
            prepare="",
            ours=f"gen-dynamics --model repressilator {options} > ours.tsv",
            peers=(f"with_numba_edm.{name}",),
            packages=(*PEERS, "numba==0.68.1"),
            check=same_first_run,
            target=2,
        )
        for name, options in (("one_run", "--runs 1 --rows 10000"), ("many_runs", "--runs 32"))
    ),
]
