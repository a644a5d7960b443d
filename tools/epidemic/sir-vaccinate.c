#include "budget_table.h"
#include "epidemic/vaccination.h"

static const struct about about = {
    .purpose = "Choose whom to vaccinate, so that outbreaks on a contact network stay small.\n\n"
               "The rates are those of sir-network, the first case is anybody, and the vaccine is "
               "perfect. The set is made for its budget, so run it again for another.",
    .input = EDGE_LIST_INPUT,
    .output = "the keys, rank node, which sir-network --immune @FILE reads.",
    .example = "gen-graph --model powerlaw | sir-vaccinate --r0 2 --budget 20",
    .source = "outbreaks as bond percolation: Newman (2002), Physical Review E 66, 016128.",
};

int main(int argc, char **argv) {
    struct budget_task task = {.sites.request = OUTBREAK_DEFAULTS,
                               .budget = USUAL_BUDGET,
                               .runs = UNSET,
                               .usual_runs = vaccination_usual_runs,
                               .choose = vaccination_choose};
    const struct option_spec options[] = {
        OPTION_BUDGET(&task.budget), RATE_OPTIONS(&task.sites.request),
        OPTION_COUNT("runs", &task.runs, 1, 1e6,
                     "Samples of the edges that transmit (default: 1000 for small graphs, 200 at "
                     "5,000 nodes, and fewer above 20,000)"),
        OPTION_SHARD(&task.shard), OPTIONS_END};
    put_chosen_nodes(&task, cli_parse(argc, argv, &about, options));
    return output_finish();
}
