#include "graph/generate.h"

#include "graph/configuration.h"
#include "num/large.h"

#include <math.h>
#include <stdlib.h>

static void lattice(const struct graph_recipe *recipe, struct edges *edges) {
    const uint32_t side = recipe->side;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const uint32_t node = row * side + column;
            if (column + 1 < side || recipe->periodic)
                edges_add(edges, node, column + 1 < side ? node + 1 : row * side);
            if (row + 1 < side || recipe->periodic)
                edges_add(edges, node, row + 1 < side ? node + side : column);
        }
}

/* Jumps from one present pair to the next (Batagelj and Brandes 2005). */
static void erdos_renyi(const struct graph_recipe *recipe, struct random *random, size_t capacity,
                        struct edges *edges) {
    if (recipe->degree == 0)
        return;
    const double probability = recipe->degree / (recipe->nodes - 1.0);
    double place = random_gap(random, probability);
    for (uint32_t node = 0; node < recipe->nodes; node++) {
        const uint32_t others = recipe->directed ? recipe->nodes - 1 : node;
        while (place < others && edges->count < capacity) {
            edges_add(edges, node, (uint32_t)place + ((uint32_t)place >= node));
            place += 1 + random_gap(random, probability);
        }
        place -= others;
    }
}

/* Each node owns its edges to the right, and moves their far ends, nearest neighbours first. */
static enum status watts_strogatz(const struct graph_recipe *recipe, struct random *random,
                                  struct edges *edges) {
    const uint32_t nodes = recipe->nodes;
    const size_t half = (size_t)recipe->degree / 2;
    int32_t *gained = large_calloc(nodes, sizeof *gained);
    if (!gained)
        return STATUS_NO_MEMORY;
    for (uint32_t node = 0; node < nodes; node++)
        for (uint32_t step = 1; step <= half; step++)
            edges_add(edges, node, node + step - (node + step >= nodes ? nodes : 0));
    for (size_t step = 0; step < half; step++)
        for (uint32_t node = 0; node < nodes; node++) {
            if (random_uniform(random) >= recipe->rewire ||
                recipe->degree + gained[node] >= nodes - 1)
                continue;
            uint32_t *own = edges->target + node * half;
            uint32_t other;
            do
                other = (uint32_t)random_below(random, nodes);
            while (other == node || nodes_find(own, half, other) ||
                   nodes_find(edges->target + other * half, half, node));
            gained[own[step]]--;
            gained[other]++;
            own[step] = other;
        }
    free(gained);
    return STATUS_OK;
}

/* Grows from a star, as networkx does. An end of a random edge is a node drawn by degree. */
static void barabasi_albert(const struct graph_recipe *recipe, struct random *random,
                            struct edges *edges) {
    const uint32_t links = recipe->links;
    for (uint32_t leaf = 0; leaf < links; leaf++)
        edges_add(edges, links, leaf);
    for (uint32_t node = links + 1; node < recipe->nodes; node++) {
        const size_t known = edges->count;
        while (edges->count < known + links) {
            /* All draws come first, so that their memory is fetched at once. */
            size_t kept = edges->count;
            for (size_t i = kept; i < known + links; i++) {
                const uint64_t end = random_below(random, 2 * known);
                edges_add(edges, node, (end % 2 ? edges->source : edges->target)[end / 2]);
            }
            for (size_t i = kept; i < known + links; i++)
                if (!nodes_find(edges->target + known, kept - known, edges->target[i]))
                    edges->target[kept++] = edges->target[i];
            edges->count = kept;
        }
    }
}

enum status graph_generate(const struct graph_recipe *recipe, struct random *random,
                           struct edges *edges) {
    const enum graph_model model = recipe->model;
    if (model == MODEL_REGULAR)
        return configuration_regular(recipe, random, edges);
    if (model == MODEL_POISSON || model == MODEL_POWERLAW || model == MODEL_POLYLOG)
        return configuration_erased(recipe, random, edges);
    /* Twelve standard deviations of room, for the one model whose size varies. */
    const double mean = graph_recipe_edges(recipe);
    const size_t capacity = (size_t)(mean + 12 * sqrt(mean) + 50);
    const uint32_t nodes = model == MODEL_LATTICE ? recipe->side * recipe->side : recipe->nodes;
    const enum status status = edges_create(nodes, capacity, edges);
    if (status != STATUS_OK)
        return status;
    if (model == MODEL_WATTS_STROGATZ)
        return watts_strogatz(recipe, random, edges);
    if (model == MODEL_LATTICE)
        lattice(recipe, edges);
    else if (model == MODEL_ERDOS_RENYI)
        erdos_renyi(recipe, random, capacity, edges);
    else
        barabasi_albert(recipe, random, edges);
    return STATUS_OK;
}
