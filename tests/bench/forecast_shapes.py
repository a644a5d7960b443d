"""Counts of many short series, of a few long ones, and in wide files."""

from case import Shape

COUNTS = {
    "many": ("gen-cases --regions $N --days 50", 2, 5000),
    "long": ("gen-cases --regions 1 --days $N", 50, 20000),
    "usual": ("gen-cases --regions $N --days 500", 1, 50),
}
NAMED = "sed 's/^synthetic-\\([0-9]*\\)/Provincia di San Giovanni \\1/'"
SHUFFLED = '(read -r header; echo "$header"; shuf --random-source=<(yes))'
BY_DATE = """awk -F '\\t' 'NR > 1 {
    if (!($2 in seen)) { seen[$2]; header = header "," $2 }
    rows[$1] = rows[$1] "," $3
} END { print "region" header; for (region in rows) print region rows[region] }'"""
BY_REGION = f"awk -F '\\t' -v OFS='\\t' '{{print $2, $1, $3}}' | {BY_DATE} | sed '1s/region/date/'"

BACKTEST = "trend-predict -q --origins all cases.tsv > in.tsv"
WEEKS = "covid-forecast -q --weekly --origins all cases.tsv > weeks.tsv"
QUANTILES = f"{WEEKS}; forecast-quantiles -q --truth cases.tsv weeks.tsv > in.tsv"
GROWTH = "covid-transform -q cases.tsv > growth.tsv"
MODELS = f"{GROWTH}; esn-train -q growth.tsv > in.tsv"
LIBRARY = f"{GROWTH}; esn-train -q --nodes 100 --origins all growth.tsv > in.tsv"
PEOPLE = "cut -f 1 cases.tsv | uniq | sed '1s/$/,population/; 1!s/$/,1e6/' > in.tsv"


def on_counts(command: str, kind: str, then: str = "", usual: int = 0, label: str = "") -> Shape:
    make, tiny, size = COUNTS[kind]
    prepare = f"{make} | {NAMED} | covid-clean -q --incident > cases.tsv\n{then}"
    name = f"{command.split()[0]}/{kind}{label}"
    return Shape(name, prepare, f"{command} -q", tiny, usual or size)


def published(name: str, days: int, layout: str, usual: int, options: str = "") -> Shape:
    prepare = f"gen-cases --regions $N --days {days} | {NAMED} | {layout} > in.tsv"
    return Shape(
        f"covid-clean/{name}", prepare, f"covid-clean -q --incident {options} in.tsv", 2, usual
    )


def pipeline(name: str, regions: str, days: str, tiny: int, usual: int) -> Shape:
    prepare = f"gen-cases --regions {regions} --days {days} | {NAMED} > in.tsv"
    return Shape(
        f"phasepipe-{name}/names", prepare, f"phasepipe {name} INPUT=in.tsv 2>&1", tiny, usual
    )


SHAPES = [
    Shape("gen-cases/many", "", COUNTS["many"][0], 2, 10000),
    Shape("gen-cases/long", "", COUNTS["long"][0], 50, 100000),
    published("many", 50, "cat", 10000),
    published("shuffled", 500, SHUFFLED, 600),
    published("by-date", 500, BY_DATE, 1000),
    published("by-region", 20, BY_REGION, 1000, "--wide"),
    on_counts("covid-transform cases.tsv", "many"),
    on_counts("covid-transform --window 28 cases.tsv", "long", usual=100000),
    on_counts("covid-onset --population in.tsv cases.tsv", "many", PEOPLE),
    on_counts("trend-predict cases.tsv", "many"),
    on_counts("trend-predict --origins all cases.tsv", "long", usual=100000),
    on_counts("covid-forecast cases.tsv", "many"),
    on_counts("covid-forecast cases.tsv", "long", usual=5000),
    on_counts("covid-forecast --origins all cases.tsv", "usual"),
    on_counts("forecast-score --truth cases.tsv --summary in.tsv", "many", BACKTEST, 1500),
    on_counts("forecast-score --truth cases.tsv --baseline in.tsv in.tsv", "long", BACKTEST),
    on_counts(
        "forecast-score --truth cases.tsv --summary --by-horizon in.tsv", "usual", QUANTILES, 10
    ),
    on_counts("forecast-quantiles --truth cases.tsv --origins last in.tsv", "many", BACKTEST, 1500),
    on_counts("forecast-quantiles --truth cases.tsv in.tsv", "usual", BACKTEST, 20),
    on_counts(
        "forecast-quantiles --truth cases.tsv --method own --origins last in.tsv",
        "long",
        BACKTEST,
        10000,
    ),
    on_counts("hub-export --target cases in.tsv", "many", QUANTILES, 200),
    on_counts("covid-forecast --samples 100 cases.tsv", "usual", label="-samples"),
    on_counts("esn-train growth.tsv", "many", GROWTH, 1000),
    on_counts("esn-train --nodes 200 cases.tsv", "long"),
    on_counts("esn-predict in.tsv", "many", MODELS, 1000),
    on_counts("esn-predict --horizon $N in.tsv", "long", MODELS, 10000),
    on_counts("larc-embed in.tsv", "usual", LIBRARY, 1),
    on_counts(
        "larc-predict --library library.tsv growth.tsv",
        "many",
        f"{GROWTH}; head -n 2000 growth.tsv | esn-train -q --nodes 100 --origins all | "
        "larc-embed --save - > library.tsv",
        100,
    ),
    Shape(
        "esn-train/wide",
        "gen-dynamics --rows 1000 --spurious $N > in.tsv",
        "esn-train in.tsv",
        1,
        50,
    ),
    pipeline("forecast", "$N", "200", 1, 10),
    pipeline("backtest", "$N", "100", 1, 1),
    pipeline("larc", "1", "$N", 120, 120),
]
