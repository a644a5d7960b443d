"""Tables of features: wide, full of ties, or in many groups."""

from case import Shape


def table(rows: str, width: str, cell: str, groups: str = "1") -> str:
    """`cell` may use the row's class c, from 0 to 4."""
    return f"""awk -v rows={rows} -v width={width} -v groups={groups} 'BEGIN {{
        printf "bin\\tphi\\tlabel"
        for (k = 0; k < width; k++) printf "\\tx%d", k
        for (g = 0; g < groups; g++) for (i = 0; i < rows; i++) {{
            c = int(5 * i / rows)
            printf "\\n%d\\t%g\\t%d", g, i / rows, c
            for (k = 0; k < width; k++) printf "\\t%g", {cell}
        }}
        print ""
    }}' > in.tsv"""


SMOOTH = "rand() + (k % 5 == c)"
BINARY = "(rand() < 0.1 + 0.2 * c)"


def clustered(groups: str, classes: int) -> str:
    return f"""awk -v rows=$N 'BEGIN {{
        print "bin\\tlabel\\tcluster"
        for (i = 0; i < rows; i++) {{
            c = int(rand() * {classes})
            print {groups} "\\tcell type " c "\\t" (rand() < 0.6 ? c : int(rand() * {classes}))
        }}
    }}' > in.tsv"""


TSNE = "tsne-kmeans -q in.tsv"
CONFUSION = "confusion-score --summary in.tsv"

SHAPES = [
    Shape("tsne-kmeans/wide", table("500", "$N", SMOOTH), TSNE, 2, 1000),
    Shape("tsne-kmeans/wide-pca", table("500", "$N", SMOOTH), f"{TSNE} --pca 2", 2, 1000),
    Shape("tsne-kmeans/ties", table("$N", "12", BINARY), TSNE, 10, 1000),
    Shape("tsne-kmeans/long", table("$N", "3", SMOOTH), f"{TSNE} --summary", 10, 1000),
    Shape("tsne-kmeans/many", table("30", "5", SMOOTH, "$N"), TSNE, 1, 50),
    Shape(
        "tsne-kmeans/rows",
        table("$N", "10", SMOOTH),
        f"{TSNE} --cluster-on rows --clusters 20",
        30,
        3000,
    ),
    Shape("confusion-score/wide", table("200", "$N", SMOOTH), CONFUSION, 2, 300),
    Shape("confusion-score/ties", table("$N", "12", BINARY), CONFUSION, 10, 500),
    Shape("confusion-score/many", table("50", "5", SMOOTH, "$N"), CONFUSION, 1, 8),
    Shape("cluster-score/classes", clustered("1", 500), "cluster-score in.tsv", 10, 400000),
    Shape("cluster-score/many", clustered("int(i / 20)", 4), "cluster-score in.tsv", 10, 400000),
]
