#include "graph/recipe.h"

#include <math.h>

const char *graph_recipe_fault(const struct graph_recipe *recipe) {
    const enum graph_model model = recipe->model;
    if (model == MODEL_LATTICE)
        return recipe->periodic && recipe->side < 3 ? "a periodic side must be at least 3" : NULL;
    if (model == MODEL_BARABASI_ALBERT)
        return recipe->links >= recipe->nodes ? "there must be more nodes than links" : NULL;
    if (model == MODEL_POWERLAW || model == MODEL_POLYLOG) {
        if (recipe->max_degree >= recipe->nodes)
            return "the largest degree must be below the number of nodes";
        return recipe->min_degree > recipe->max_degree ? "the least degree is above the largest"
                                                       : NULL;
    }
    if (recipe->degree > recipe->nodes - 1.0)
        return "the degree must be below the number of nodes";
    if (model == MODEL_REGULAR &&
        (recipe->degree != floor(recipe->degree) || fmod(recipe->degree * recipe->nodes, 2) != 0))
        return "the degree must be a whole number, and even if the number of nodes is odd";
    if (model == MODEL_WATTS_STROGATZ && fmod(recipe->degree, 2) != 0)
        return "the degree must be even";
    return NULL;
}

double graph_recipe_degree_weight(const struct graph_recipe *recipe, double degree) {
    const double damping =
        recipe->model == MODEL_POLYLOG ? (degree - recipe->min_degree) / recipe->cutoff : 0;
    return exp(-recipe->exponent * log(degree / recipe->min_degree) - damping);
}

static double mean_degree(const struct graph_recipe *recipe) {
    double total = 0;
    double ends = 0;
    for (uint32_t degree = recipe->min_degree; degree <= recipe->max_degree; degree++) {
        const double weight = graph_recipe_degree_weight(recipe, degree);
        total += weight;
        ends += weight * degree;
    }
    return ends / total;
}

double graph_recipe_edges(const struct graph_recipe *recipe) {
    switch (recipe->model) {
    case MODEL_LATTICE:
        return 2.0 * recipe->side * recipe->side;
    case MODEL_BARABASI_ALBERT:
        return (double)recipe->links * recipe->nodes;
    case MODEL_POWERLAW:
    case MODEL_POLYLOG:
        return mean_degree(recipe) * recipe->nodes / 2;
    default:
        return recipe->degree * recipe->nodes / (recipe->directed ? 1 : 2);
    }
}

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

struct graph_recipe graph_recipe_draw(const struct graph_family *family, struct random *random) {
    struct graph_recipe recipe = {
        .model = family->model, .periodic = family->periodic, .directed = family->directed};
    recipe.nodes = draw_count(random, family->nodes);
    recipe.side = draw_count(random, family->side);
    recipe.degree = draw_degree(random, family->degree, &recipe);
    recipe.exponent = random_between(random, family->exponent.low, family->exponent.high);
    recipe.cutoff = random_between(random, family->cutoff.low, family->cutoff.high);
    recipe.rewire = random_between(random, family->rewire.low, family->rewire.high);
    recipe.links = draw_count(random, family->links);
    recipe.min_degree = draw_count(random, family->min_degree);
    recipe.max_degree = isnan(family->max_degree.low)
                            ? (uint32_t)fmax(sqrt(recipe.nodes), recipe.min_degree)
                            : draw_count(random, family->max_degree);
    return recipe;
}
