#include "graph/generate.h"
#include "schema/edge_table.h"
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
    struct graph_family family;
    size_t runs, seed;
};

static struct graph_recipe draw_recipe(const struct plan *plan, size_t run, struct random *random) {
    *random = random_stream(plan->seed, "gen-graph", models[plan->family.model], run + 1);
    const struct graph_recipe recipe = graph_recipe_draw(&plan->family, random);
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
    struct plan plan = {.family = {.model = MODEL_ERDOS_RENYI,
                                   .nodes = {1000, 1000},
                                   .side = {32, 32},
                                   .degree = {4, 4},
                                   .exponent = {2.5, 2.5},
                                   .cutoff = {20, 20},
                                   .min_degree = {2, 2},
                                   .max_degree = {NAN, NAN},
                                   .rewire = {0.1, 0.1},
                                   .links = {2, 2}},
                        .runs = 1,
                        .seed = 1};
    struct graph_family *family = &plan.family;
    struct shard shard = {0};
    const struct option_spec options[] = {
        OPTION_CHOICE("model", &family->model, models, "Kind of graph"),
        OPTION_DRAW("nodes", &family->nodes, 1, 1e9, "Nodes, of all but lattice", .whole = true),
        OPTION_DRAW("side", &family->side, 1, 22000, "lattice: nodes on a side", .whole = true),
        OPTION_FLAG("periodic", &family->periodic, "lattice: join the opposite sides"),
        OPTION_DRAW("degree", &family->degree, 0, 1e6,
                    "erdos-renyi, regular, poisson, watts-strogatz: mean degree"),
        OPTION_FLAG("directed", &family->directed,
                    "erdos-renyi: draw each direction; the degree is then the out-degree"),
        OPTION_DRAW("exponent", &family->exponent, 0, 100, "powerlaw, polylog: exponent"),
        OPTION_DRAW("cutoff", &family->cutoff, 1e-3, 1e12, "polylog: cutoff"),
        OPTION_DRAW("min-degree", &family->min_degree, 1, 1e6, "powerlaw, polylog: least degree",
                    .whole = true),
        OPTION_DRAW("max-degree", &family->max_degree, 1, 1e8,
                    "powerlaw, polylog: largest degree (default: the root of the nodes)",
                    .whole = true),
        OPTION_DRAW("rewire", &family->rewire, 0, 1,
                    "watts-strogatz: chance that an edge is moved"),
        OPTION_DRAW("links", &family->links, 1, 1e4, "barabasi-albert: edges of each new node",
                    .whole = true),
        OPTION_RUNS(&plan.runs),
        OPTION_SEED(&plan.seed),
        OPTION_SHARD(&shard),
        OPTIONS_END};
    cli_parse(argc, argv, &about, options);
    cli_only_with("model", models, settings, (size_t)family->model);
    struct random random;
    draw_recipe(&plan, 0, &random); /* refuses a bad recipe before anything is written */

    put_header(cli_given("runs") ? "graph,source,target" : "source,target");
    jobs_run_shard(shard, plan.runs, write_graph, &plan);
    return output_finish();
}
