#include "budget_table.h"
#include "epidemic/sentinels.h"

static const struct about about = {
    .purpose =
        "Choose whom to watch, so that an outbreak on a contact network is seen early.\n\n"
        "The rates are those of sir-network, and the first case is anybody. The choice makes the "
        "mean number of cases before the first sentinel small, counting up to 100.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, rank node. The first rows are also the choice for a smaller budget.",
    .example = "gen-graph --model powerlaw | sir-sentinels --r0 2 --budget 20",
    .source = "Leskovec and others (2007), Cost-effective outbreak detection in networks, KDD.",
};

int main(int argc, char **argv) {
    struct budget_task task = {.sites.request = OUTBREAK_DEFAULTS,
                               .budget = USUAL_BUDGET,
                               .runs = UNSET,
                               .usual_runs = sentinels_usual_runs,
                               .choose = sentinels_choose};
    const struct option_spec options[] = {
        OPTION_BUDGET(&task.budget), SPREAD_OPTIONS(&task.sites.request),
        OPTION_COUNT("runs", &task.runs, 1, SENTINELS_MOST_RUNS,
                     "Outbreaks to choose by (default: 20 a node, but from 2e4 to 5e5)"),
        OPTION_SHARD(&task.shard), OPTIONS_END};
    put_chosen_nodes(&task, cli_parse(argc, argv, &about, options));
    return output_finish();
}
