#include "curve_table.h"
#include "schema/edge_table.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Grow a directed network by competition, and follow its giant components.\n\n"
        "Each node has a sensitivity q, and is damaged with that probability. A new link joins the "
        "source and the target with the lowest score among those drawn. The score is q for the "
        "sensitivity rule, the size of a source's in-component or a target's out-component for "
        "structure, and their product for hybrid. random draws one of each. All sizes are exact.",
    .output = "run rule choices density; then, as shares of all nodes, gscc gin gout gbt (the "
              "largest strong component, what reaches it, what it reaches, their union), the same "
              "for the damaged nodes alone (gscc_damaged ...) and yield (nodes with a link, less "
              "gout_damaged); assortativity (of a source's in-degree with its target's out-degree) "
              "and degree_sensitivity (of out-degree with q). With --summary, the columns gscc to "
              "gbt_damaged hold the density at which each first passes --threshold. --emit edges "
              "gives graph source target, and --emit nodes gives graph node sensitivity damaged "
              "in_degree out_degree gin gout gin_damaged gout_damaged.",
    .example = "grow-percolate --nodes 1e4 --rule structure --choices 2,3 --runs 2 --summary",
    .source = "Alexander (2021), chapter 2 and appendix A.",
};

static const char *const rules[] = {"random", "sensitivity", "structure", "hybrid", NULL};
static const char *const tables[] = {"curves", "edges", "nodes", NULL};
enum table_kind { EMIT_CURVES, EMIT_EDGES, EMIT_NODES };

#define MOST_LINKS 5e8

struct plan {
    enum growth_rule rule;
    enum table_kind emit;
    struct sweep choices;
    size_t nodes, links, runs, seed;
    double until, every, threshold;
    bool summary, motifs;
    atomic_size_t stuck, stuck_after;
};

static void put_grown_nodes(struct output *output, const char *keys,
                            const struct history *history) {
    const struct edges *edges = &history->edges;
    uint32_t(*degrees)[2] = cli_allocate(edges->nodes, sizeof *degrees);
    for (size_t i = 0; i < edges->count; i++) {
        degrees[edges->source[i]][DOWNSTREAM]++;
        degrees[edges->target[i]][UPSTREAM]++;
    }
    uint8_t *marks[2] = {cli_allocate(edges->nodes, 1), cli_allocate(edges->nodes, 1)};
    cli_check(giants_members(history, false, marks[0]));
    cli_check(giants_members(history, true, marks[1]));
    for (uint32_t node = 0; node < edges->nodes; node++) {
        put_cells(output, keys);
        put_count(output, node);
        put_real(output, history->sensitivity[node]);
        put_count(output, history->damaged[node]);
        put_count(output, degrees[node][UPSTREAM]);
        put_count(output, degrees[node][DOWNSTREAM]);
        for (size_t damaged = 0; damaged < 2; damaged++) {
            put_count(output, marks[damaged][node] >> UPSTREAM & 1);
            put_count(output, marks[damaged][node] >> DOWNSTREAM & 1);
        }
        end_row(output);
    }
    free(marks[0]);
    free(marks[1]);
    free(degrees);
}

static void put_grown_curves(struct output *output, const char *keys, const struct history *history,
                             const struct checkpoints *checkpoints, bool motifs) {
    const double nodes = history->edges.nodes;
    struct measures measures =
        curves_measure(history, checkpoints, motifs ? DETAIL_MOTIFS : DETAIL_CORRELATIONS);
    for (size_t k = 0; k < checkpoints->count; k++) {
        put_cells(output, keys);
        put_real(output, (double)checkpoints->ends[k] / nodes);
        put_curve_row(output, nodes, &measures, k);
    }
    measures_free(&measures);
}

static void put_transition_row(struct output *output, const char *keys,
                               const struct history *history, const struct checkpoints *checkpoints,
                               double threshold) {
    const double nodes = history->edges.nodes;
    struct measures measures = curves_measure(history, checkpoints, DETAIL_GIANTS);
    put_cells(output, keys);
    for (size_t damaged = 0; damaged < 2; damaged++) {
        const struct giants *giants = damaged ? measures.damaged : measures.giants;
        for (size_t giant = 0; giant < GIANT_COUNT; giant++) {
            const size_t k =
                giants_first_above(giants, checkpoints->count, giant, threshold, nodes);
            put_real(output, k < checkpoints->count ? (double)checkpoints->ends[k] / nodes : NAN);
        }
    }
    end_row(output);
    measures_free(&measures);
}

static void write_run(void *context, size_t run, struct output *output) {
    struct plan *plan = context;
    const size_t choices = (size_t)plan->choices.values[run / plan->runs];
    struct random random = random_stream(plan->seed, "grow-percolate", "", run + 1);
    struct history history;
    cli_check(grow(plan->rule, choices, (uint32_t)plan->nodes, plan->links, &random, &history));
    if (history.edges.count < plan->links) {
        plan->stuck++;
        plan->stuck_after += history.edges.count;
    }

    char *count = choices == ALL_CHOICES ? cli_format("all") : cli_format("%zu", choices);
    char *keys = plan->emit == EMIT_CURVES
                     ? cli_format("%zu\t%s\t%s\t", run + 1, rules[plan->rule], count)
                     : cli_format("%s-%s-%zu\t", rules[plan->rule], count, run + 1);
    struct checkpoints checkpoints = {0};
    checkpoints_extend(&checkpoints, history.edges.nodes, plan->every, history.edges.count);
    if (plan->emit == EMIT_EDGES)
        put_edges(output, keys, &history.edges);
    else if (plan->emit == EMIT_NODES)
        put_grown_nodes(output, keys, &history);
    else if (plan->summary)
        put_transition_row(output, keys, &history, &checkpoints, plan->threshold);
    else
        put_grown_curves(output, keys, &history, &checkpoints, plan->motifs);
    free(checkpoints.ends);
    free(keys);
    free(count);
    history_free(&history);
}

/* Settles the defaults that depend on other options, and refuses what cannot be done. */
static void complete(struct plan *plan) {
    const double nodes = (double)plan->nodes;
    cli_exclude("summary", "motifs");
    if (plan->emit != EMIT_CURVES)
        cli_exclude("emit", "summary,motifs,every");
    if (cli_given("threshold") && !plan->summary)
        cli_misuse("--threshold needs --summary");
    if (plan->rule == RULE_RANDOM) {
        if (cli_given("choices") && (plan->choices.count > 1 || plan->choices.values[0] != 1))
            cli_note("the random rule has one choice, whatever --choices says");
        plan->choices.count = 1;
        plan->choices.values[0] = 1;
    }
    if (plan->until > nodes - 1 && cli_given("until"))
        cli_misuse("--until: the limit is %zu, at which all %zu nodes are linked", plan->nodes - 1,
                   plan->nodes);
    const double links = fmax(1, round(fmin(plan->until, nodes - 1) * nodes));
    if (links > MOST_LINKS)
        cli_misuse("that would be %.3g links, and the limit is %.3g", links, MOST_LINKS);
    plan->links = (size_t)links;
    if (isnan(plan->every))
        plan->every = plan->summary ? 0.001 : 0.05;
    if (links / fmax(1, plan->every * nodes) > MOST_CHECKPOINTS)
        cli_misuse("--every: more checkpoints than the limit of %d", MOST_CHECKPOINTS);
}

int main(int argc, char **argv) {
    struct plan plan = {.rule = RULE_STRUCTURE,
                        .choices.text = "2",
                        .nodes = 10000,
                        .runs = 1,
                        .seed = 1,
                        .until = 14,
                        .every = NAN,
                        .threshold = 0.01};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_COUNT("nodes", &plan.nodes, 2, 5e7, "Nodes"),
        OPTION_CHOICE("rule", &plan.rule, rules, "What makes a node win"),
        OPTION_SWEEP("choices", &plan.choices, 1, 1e6,
                     "Sources, and targets, that compete for each link, or all", .whole = true,
                     .word = "all", .word_value = ALL_CHOICES),
        OPTION_REAL("until", &plan.until, 1e-9, 1e6, "Last density, in links per node"),
        OPTION_REAL("every", &plan.every, 1e-9, 1e6,
                    "Density between checkpoints (default: 0.05, with --summary 0.001)"),
        OPTION_MOTIFS(&plan.motifs),
        OPTION_SUMMARY(&plan.summary, "A row per run, of transition densities"),
        OPTION_REAL("threshold", &plan.threshold, 0, 1,
                    "Share of the nodes that marks a transition"),
        OPTION_CHOICE("emit", &plan.emit, tables, "Table to write"),
        OPTION_RUNS(&plan.runs),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    complete(&plan);

    if (plan.emit == EMIT_EDGES) {
        put_header("graph,source,target");
    } else if (plan.emit == EMIT_NODES) {
        put_header("graph,node,sensitivity,damaged,in_degree,out_degree,gin,gout,gin_damaged,gout_"
                   "damaged");
    } else if (plan.summary) {
        put_header("run,rule,choices," GIANTS "," DAMAGED_GIANTS);
    } else {
        put_names(output_standard(), "run,rule,choices,density");
        put_curve_header(true, plan.motifs);
    }
    jobs_run_shard(shard, plan.choices.count * plan.runs, write_run, &plan);
    const int status = output_finish();
    if (plan.stuck > 0)
        cli_fail(
            "%zu run%s stopped early, at a mean density of %.4g: the %s rule can add no further "
            "link, as its winners form little but loops and repeats",
            (size_t)plan.stuck, plural(plan.stuck),
            (double)plan.stuck_after / (double)(plan.stuck * plan.nodes), rules[plan.rule]);
    return status;
}
