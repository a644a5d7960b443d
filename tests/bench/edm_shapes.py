"""Series with ties, many lags, many columns or many groups."""

from case import Shape

LORENZ = "gen-dynamics --every 0.1 --noise 0.05"
GENES = "gen-dynamics --model repressilator --snapshots"
SPECIES = "gen-dynamics --model huisman --noise 0.1"

LONG = f"{LORENZ} --rows $N"
WIDE = f"{LORENZ} --rows 300 --spurious $N"
GROUPS = (
    f"{LORENZ} --rows 60 --burn-in 5 --runs $N | sed '1s/run/region/; 2,$s/^/Lake of the Woods /'"
)
FRAGMENTS = f"{LONG} --fragments 5"
COUNTS = f"{LONG} | awk -v OFS='\\t' 'NR > 1 {{ $2 = int($2 / 3); $3 = int($3 / 3) }} 1'"
ZEROS = f"{LONG} | awk -v OFS='\\t' 'NR > 1 {{ $2 = int($2 / 14); $3 = int($3 / 17) }} 1'"
NOISE = 'awk \'BEGIN { print "x"; for (i = 0; i < ENVIRON["N"]; i++) print rand() }\''


def reading(name: str, source: str, options: str, tiny: int, usual: int) -> Shape:
    tool = name.split("/")[0]
    return Shape(name, f"{source} > input.tsv", f"{tool} -q {options} input.tsv", tiny, usual)


def pipeline(name: str, source: str, settings: str, tiny: int, usual: int) -> Shape:
    command = f"{name.split('/')[0].replace('-', ' ', 1)} INPUT=input.tsv {settings} 2> log"
    return Shape(name, f"{source} > input.tsv", command, tiny, usual)


SHAPES = [
    Shape(
        "edm-smap/many-neighbors",
        "gen-dynamics --rows $((3 * N)) --noise 0.05 > input.tsv",
        "edm-smap --target x -E 3 --theta 2 --neighbors $N --predict 1:$((N / 20 + 9)) input.tsv",
        10,
        1000,
    ),
    Shape("gen-dynamics/long", "", "gen-dynamics --rows $N --noise 0.1", 20, 200_000),
    Shape("gen-dynamics/delay", "", "gen-dynamics --model mackey-glass --rows $N", 20, 200_000),
    Shape("gen-dynamics/wide", "", f"{GENES} --rows 200 --spurious $N", 0, 100),
    Shape("gen-dynamics/runs", "", f"{SPECIES} --rows 100 --runs $N", 1, 2),
    reading("edm-simplex/long", LONG, "--target x -E 4", 30, 100_000),
    reading("edm-simplex/best-lags", LONG, "--target x --summary", 30, 10_000),
    reading("edm-simplex/many-lags", LONG, "--target x -E 30", 90, 5000),
    reading("edm-simplex/noise", NOISE, "-E 16", 60, 2000),
    reading("edm-simplex/counts", COUNTS, "--target x -E 3", 30, 50_000),
    reading("edm-simplex/zeros", ZEROS, "--target x -E 6", 200, 50_000),
    reading("edm-simplex/groups", GROUPS, "--target x", 1, 300),
    reading("edm-simplex/fragments", FRAGMENTS, "--target x -E 2", 30, 100_000),
    reading("edm-simplex/wide", WIDE, "--each --summary", 0, 60),
    reading("edm-simplex/horizons", LONG, "--target x -E 4 --horizon 1:20 --summary", 60, 5000),
    reading("edm-smap/thetas", LONG, "--target x", 30, 600),
    reading("edm-smap/many-lags", LONG, "--target x -E 30 --theta 2", 90, 600),
    reading("edm-smap/nearest", LONG, "--target x -E 4 --theta 2 --neighbors 50", 30, 5000),
    reading("edm-smap/zeros", ZEROS, "--target x -E 4 --theta 8", 200, 1000),
    reading("edm-smap/groups", GROUPS, "--target x --summary", 1, 100),
    reading("edm-multiview/long", LONG, "--target x -E 3", 30, 2000),
    reading("edm-multiview/wide", WIDE, "--target x -E 1 --library 1:100", 0, 6),
    reading("edm-multiview/groups", GROUPS, "--target x -E 3", 1, 30),
    reading("edm-ccm/long", LONG, "--cause y --effect x -E 4", 30, 2000),
    reading("edm-ccm/many-lags", LONG, "--cause y --effect x -E 20", 60, 300),
    reading("edm-ccm/small-libraries", LONG, "--cause y --effect x -E 3 --sizes 20,80", 30, 2000),
    reading("edm-ccm/counts", COUNTS, "--cause y --effect x -E 2", 30, 2000),
    reading("edm-ccm/surrogates", LONG, "--columns x,y --surrogates 999 --summary", 30, 500),
    reading("edm-ccm/wide", WIDE, "--summary", 0, 15),
    reading("edm-ccm/groups", GROUPS, "--columns x,y", 1, 10),
    reading("edm-ccm/horizons", WIDE, "--surrogates auto --horizon -4:4 --summary", 0, 1),
    reading("edm-granger/long", LONG, "", 30, 10_000),
    reading("edm-granger/wide", WIDE, "", 0, 30),
    reading("edm-granger/groups", GROUPS, "", 1, 100),
    reading("edm-granger/fragments", FRAGMENTS, "", 30, 10_000),
    Shape(
        "expression-import/cells",
        "gen-dynamics --rows 1000 --spurious $N | sed '1s/time/gene/' > input.tsv",
        "expression-import -q input.tsv",
        0,
        200,
    ),
    reading("edm-screen/long", f"{GENES} --rows $N", "--target b_R1", 20, 300),
    reading("edm-screen/ordered", f"{LONG} --spurious 3", "--target x", 20, 300),
    reading("edm-screen/wide", f"{GENES} --rows 100 --spurious $N", "--target b_R1", 0, 100),
    reading("edm-screen/counts", f"{COUNTS} | cut -f 2,3", "--target x -E 2", 30, 300),
    reading("edm-screen/groups", GROUPS, "--target x", 1, 3),
    reading("edm-select/long", f"{SPECIES} --every 1 --rows $N --spurious 8", "", 20, 300),
    reading("edm-select/wide", WIDE, "--projections 20", 0, 100),
    reading("edm-select/greedy", f"{LONG} --spurious 15", "--method greedy", 20, 1000),
    reading("edm-select/exhaustive", f"{LONG} --spurious 11", "--method exhaustive", 20, 100),
    pipeline("phasepipe-causality/long", LONG, "", 30, 200),
    pipeline("phasepipe-cross-section/long", f"{GENES} --rows $N", "", 20, 200),
]
