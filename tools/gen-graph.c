#include "format/edge_table.h"
#include "graph/generate.h"
#include "table/jobs.h"

#include <stdlib.h>

static const struct about about = {
    .purpose =
        "Write a random or regular graph, without loops or repeated edges.\n\n"
        "poisson, powerlaw and polylog are configuration models with their loops and "
        "repeats erased; the last has degrees in proportion to k^-exponent exp(-k / cutoff). "
        "A value written LOW..HIGH is drawn afresh for each graph.",
    .output = "source target, with nodes numbered from 0 and an empty target for an isolated one. "
              "With --runs, a first column graph holds names such as powerlaw-17.",
    .example = "gen-graph --model watts-strogatz --nodes 500..2000 --runs 5 | graph-stats",
    .source = "Newman (2018), Networks, chapters 11 to 13; Watts and Strogatz (1998).",
};

static const char *const models[] = {"lattice",        "erdos-renyi",     "regular",
                                     "poisson",        "powerlaw",        "polylog",
                                     "watts-strogatz", "barabasi-albert", NULL};

/* The options that each model reads. */
static const char *const settings[] = {"side,periodic",
                                       "nodes,degree,directed",
                                       "nodes,degree",
                                       "nodes,degree",
                                       "nodes,exponent,min-degree,max-degree",
                                       "nodes,exponent,cutoff,min-degree,max-degree",
                                       "nodes,degree,rewire",
                                       "nodes,links"};

struct plan {
    struct graph_recipe fixed;
    struct draw nodes, side, degree, exponent, cutoff, min_degree, max_degree, rewire, links;
    size_t runs, seed;
};

static uint32_t draw_count(struct random *random, struct draw range) {
    return (uint32_t)range.low +
           (uint32_t)random_below(random, (uint64_t)(range.high - range.low) + 1);
}

/* A drawn degree is rounded to one that the model allows. */
static double draw_degree(struct random *random, struct draw range,
                          const struct graph_recipe *recipe) {
    const bool even = recipe->model == MODEL_WATTS_STROGATZ ||
                      (recipe->model == MODEL_REGULAR && recipe->nodes % 2);
    const double unit = even ? 2 : 1;
    const struct draw units = {ceil(range.low / unit), floor(range.high / unit)};
    if ((even || recipe->model == MODEL_REGULAR) && units.low <= units.high)
        return unit * draw_count(random, units);
    return random_between(random, range.low, range.high);
}

static struct graph_recipe draw_recipe(const struct plan *plan, size_t run, struct random *random) {
    struct graph_recipe recipe = plan->fixed;
    *random = random_stream(plan->seed, "gen-graph", models[recipe.model], run + 1);
    recipe.nodes = draw_count(random, plan->nodes);
    recipe.side = draw_count(random, plan->side);
    recipe.degree = draw_degree(random, plan->degree, &recipe);
    recipe.exponent = random_between(random, plan->exponent.low, plan->exponent.high);
    recipe.cutoff = random_between(random, plan->cutoff.low, plan->cutoff.high);
    recipe.rewire = random_between(random, plan->rewire.low, plan->rewire.high);
    recipe.links = draw_count(random, plan->links);
    recipe.min_degree = draw_count(random, plan->min_degree);
    recipe.max_degree = isnan(plan->max_degree.low)
                            ? (uint32_t)fmax(sqrt(recipe.nodes), recipe.min_degree)
                            : draw_count(random, plan->max_degree);
    const char *fault = graph_recipe_fault(&recipe);
    if (fault)
        cli_misuse("--model %s: %s", models[recipe.model], fault);
    const double edges = graph_recipe_edges(&recipe);
    if (edges > MOST_EDGES / 2.0)
        cli_misuse("that would be %.3g edges, and the limit is %.3g", edges, MOST_EDGES / 2.0);
    return recipe;
}

static void write_graph(void *context, size_t run, struct output *output) {
    const struct plan *plan = context;
    struct random random;
    const struct graph_recipe recipe = draw_recipe(plan, run, &random);
    struct edges edges;
    cli_check(graph_generate(&recipe, &random, &edges));
    char *keys = cli_format("%s-%zu\t", models[recipe.model], run + 1);
    put_edges(output, cli_given("runs") ? keys : "", &edges);
    free(keys);
    edges_free(&edges);
}

int main(int argc, char **argv) {
    struct plan plan = {.fixed.model = MODEL_ERDOS_RENYI,
                        .nodes = {1000, 1000},
                        .side = {32, 32},
                        .degree = {4, 4},
                        .exponent = {2.5, 2.5},
                        .cutoff = {20, 20},
                        .min_degree = {2, 2},
                        .max_degree = {NAN, NAN},
                        .rewire = {0.1, 0.1},
                        .links = {2, 2},
                        .runs = 1,
                        .seed = 1};
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("model", &plan.fixed.model, models, "Kind of graph"),
        OPTION_DRAW("nodes", &plan.nodes, 1, 1e9, "Nodes, of all but lattice", .whole = true),
        OPTION_DRAW("side", &plan.side, 1, 22000, "lattice: nodes on a side", .whole = true),
        OPTION_FLAG("periodic", &plan.fixed.periodic, "lattice: join the opposite sides"),
        OPTION_DRAW("degree", &plan.degree, 0, 1e6,
                    "erdos-renyi, regular, poisson, watts-strogatz: mean degree"),
        OPTION_FLAG("directed", &plan.fixed.directed,
                    "erdos-renyi: draw each direction; the degree is then the out-degree"),
        OPTION_DRAW("exponent", &plan.exponent, 0, 100, "powerlaw, polylog: exponent"),
        OPTION_DRAW("cutoff", &plan.cutoff, 1e-3, 1e12, "polylog: cutoff"),
        OPTION_DRAW("min-degree", &plan.min_degree, 1, 1e6, "powerlaw, polylog: least degree",
                    .whole = true),
        OPTION_DRAW("max-degree", &plan.max_degree, 1, 1e8,
                    "powerlaw, polylog: largest degree (default: the root of the nodes)",
                    .whole = true),
        OPTION_DRAW("rewire", &plan.rewire, 0, 1, "watts-strogatz: chance that an edge is moved"),
        OPTION_DRAW("links", &plan.links, 1, 1e4, "barabasi-albert: edges of each new node",
                    .whole = true),
        OPTION_RUNS(&plan.runs),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    cli_only_with("model", models, settings, (size_t)plan.fixed.model);
    struct random random;
    draw_recipe(&plan, 0, &random); /* refuses a bad recipe before anything is written */

    put_header(cli_given("runs") ? "graph,source,target" : "source,target");
    if (plan.runs == 1 && shard.count == 0)
        write_graph(&plan, 0, NULL);
    else
        jobs_run_shard(shard, plan.runs, write_graph, &plan);
    return output_finish();
}
