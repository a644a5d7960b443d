#include "graph/configuration.h"

#include "num/large.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

/* A table for drawing degrees in constant time, as offsets from `*lowest`. */
static gsl_ran_discrete_t *tabulate(const struct graph_recipe *recipe, uint32_t *lowest) {
    const bool poisson = recipe->model == MODEL_POISSON;
    const uint32_t highest =
        poisson ? (uint32_t)(recipe->degree + 12 * sqrt(recipe->degree) + 30) : recipe->max_degree;
    *lowest = poisson ? 0 : recipe->min_degree;
    const size_t count = highest - *lowest + 1;
    double *weights = malloc(count * sizeof *weights);
    if (!weights)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        weights[i] = !poisson             ? graph_recipe_degree_weight(recipe, *lowest + i)
                     : recipe->degree > 0 ? gsl_ran_poisson_pdf(i, recipe->degree)
                                          : i == 0;
    gsl_ran_discrete_t *table = gsl_ran_discrete_preproc(count, weights);
    free(weights);
    return table;
}

/* One end is left over if the sum of the degrees is odd. The caller frees `pairs->source` alone. */
static enum status pair_ends(const uint32_t *degrees, uint32_t nodes, struct random *random,
                             struct edges *pairs) {
    size_t total = 0;
    for (uint32_t node = 0; node < nodes; node++)
        total += degrees[node];
    uint32_t *ends = total / 2 <= MOST_EDGES ? large_calloc(total, sizeof *ends) : NULL;
    if (!ends)
        return STATUS_NO_MEMORY;
    for (size_t node = 0, place = 0; node < nodes; node++)
        for (uint32_t k = 0; k < degrees[node]; k++)
            ends[place++] = (uint32_t)node;
    random_shuffle(random, ends, total);
    *pairs = (struct edges){nodes, total / 2, ends, ends + total / 2};
    return STATUS_OK;
}

enum status configuration_erased(const struct graph_recipe *recipe, struct random *random,
                                 struct edges *edges) {
    uint32_t lowest;
    gsl_ran_discrete_t *table = tabulate(recipe, &lowest);
    uint32_t *degrees = large_calloc(recipe->nodes, sizeof *degrees);
    const gsl_rng generator = random_as_gsl(random);
    for (uint32_t node = 0; node < recipe->nodes && table && degrees; node++)
        degrees[node] = lowest + (uint32_t)gsl_ran_discrete(&generator, table);
    struct edges pairs = {0};
    struct graph graph = {0};
    enum status status =
        table && degrees ? pair_ends(degrees, recipe->nodes, random, &pairs) : STATUS_NO_MEMORY;
    if (status == STATUS_OK)
        status = graph_build(&pairs, GRAPH_UNDIRECTED, &graph, NULL);
    free(pairs.source);
    if (status == STATUS_OK)
        status = graph_edges(&graph, edges);
    graph_free(&graph);
    free(degrees);
    gsl_ran_discrete_free(table);
    return status;
}

/* Rows of `degree` neighbours, of which the first filled[node] are in use. */
struct rows {
    uint32_t degree;
    uint32_t *neighbors, *filled;
};

/* Where `other` stands in the node's row, or NULL. */
static uint32_t *find(const struct rows *rows, uint32_t node, uint32_t other) {
    return nodes_find(rows->neighbors + (size_t)node * rows->degree, rows->filled[node], other);
}

static bool may_link(const struct rows *rows, uint32_t one, uint32_t other) {
    return one != other && !find(rows, one, other);
}

static void append(const struct rows *rows, uint32_t node, uint32_t other) {
    rows->neighbors[(size_t)node * rows->degree + rows->filled[node]++] = other;
}

/* Gives a and b an edge each, by replacing some edge c-d with a-c and b-d. */
static bool swap_in(const struct rows *rows, uint32_t nodes, uint32_t a, uint32_t b,
                    struct random *random) {
    for (int attempt = 0; attempt < 1000; attempt++) {
        const uint32_t c = (uint32_t)random_below(random, nodes);
        const size_t k = random_below(random, rows->degree);
        uint32_t *slot = &rows->neighbors[(size_t)c * rows->degree + k];
        const uint32_t d = *slot;
        if (k >= rows->filled[c] || !may_link(rows, a, c) || !may_link(rows, b, d) ||
            (a == d && b == c))
            continue;
        *find(rows, d, c) = b; // NOLINT(clang-analyzer-core.NullDereference): rows are symmetric
        *slot = a;
        append(rows, a, c);
        append(rows, b, d);
        return true;
    }
    return false;
}

/* False if a pair could not be placed, which happens only in tiny graphs. */
static bool place_pairs(const struct rows *rows, struct edges *pairs, struct random *random) {
    size_t refused = 0;
    for (uint32_t node = 0; node < pairs->nodes; node++)
        rows->filled[node] = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t a = pairs->source[i];
        const uint32_t b = pairs->target[i];
        if (may_link(rows, a, b)) {
            append(rows, a, b);
            append(rows, b, a);
        } else {
            pairs->source[refused] = a;
            pairs->target[refused++] = b;
        }
    }
    for (size_t i = 0; i < refused; i++)
        if (!swap_in(rows, pairs->nodes, pairs->source[i], pairs->target[i], random))
            return false;
    return true;
}

static void list_edges(const struct rows *rows, bool complement, struct edges *edges) {
    for (uint32_t node = 0; node < edges->nodes; node++) {
        const uint32_t *row = rows->neighbors + (size_t)node * rows->degree;
        for (uint32_t k = 0; k < rows->degree && !complement; k++)
            if (row[k] > node)
                edges_add(edges, node, row[k]);
        for (uint32_t other = node + 1; other < edges->nodes && complement; other++)
            if (!find(rows, node, other))
                edges_add(edges, node, other);
    }
}

/* Swaps are hard to find in a dense graph, so that is made as the complement of a sparse one. */
enum status configuration_regular(const struct graph_recipe *recipe, struct random *random,
                                  struct edges *edges) {
    const uint32_t nodes = recipe->nodes;
    const bool complement = 2 * recipe->degree >= nodes;
    const uint32_t degree = (uint32_t)(complement ? nodes - 1 - recipe->degree : recipe->degree);
    const struct rows rows = {degree, large_calloc((size_t)nodes * degree, sizeof(uint32_t)),
                              large_calloc(nodes, sizeof(uint32_t))};
    enum status status = rows.neighbors && rows.filled ? STATUS_OK : STATUS_NO_MEMORY;
    for (bool placed = false; status == STATUS_OK && !placed;) {
        for (uint32_t node = 0; node < nodes; node++)
            rows.filled[node] = degree;
        struct edges pairs = {0};
        status = pair_ends(rows.filled, nodes, random, &pairs);
        placed = status == STATUS_OK && place_pairs(&rows, &pairs, random);
        free(pairs.source);
    }
    if (status == STATUS_OK)
        status = edges_create(nodes, (size_t)graph_recipe_edges(recipe), edges);
    if (status == STATUS_OK)
        list_edges(&rows, complement, edges);
    free(rows.neighbors);
    free(rows.filled);
    return status;
}
