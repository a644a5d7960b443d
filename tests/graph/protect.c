/* Ranks, rewiring and dismantling, against plain counts on small random graphs. */
#include "../check.h"
#include "graph/centrality.h"
#include "graph/dismantle.h"
#include "graph/eigenvector.h"
#include "graph/rewire.h"

#include <string.h>

enum { MOST = 40 };

struct small {
    struct graph graph;
    bool linked[MOST][MOST];
};

static void make_small(struct random *random, uint32_t most, struct small *small) {
    const uint32_t nodes = 1 + (uint32_t)random_below(random, most);
    const size_t count = random_below(random, 3 * (uint64_t)nodes);
    uint32_t ends[2][3 * MOST];
    memset(small, 0, sizeof *small);
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = ends[0][i] = (uint32_t)random_below(random, nodes);
        const uint32_t b = ends[1][i] = (uint32_t)random_below(random, nodes);
        small->linked[a][b] = small->linked[b][a] = a != b;
    }
    CHECK(graph_build(&(struct edges){nodes, count, ends[0], ends[1]}, GRAPH_UNDIRECTED,
                      &small->graph, NULL) == STATUS_OK);
}

/* By the definition, from the lengths and numbers of all shortest paths. */
static void check_betweenness(const struct small *small, struct random *random) {
    const size_t nodes = small->graph.nodes;
    size_t length[MOST][MOST];
    double paths[MOST][MOST] = {0};
    for (size_t a = 0; a < nodes; a++) {
        for (size_t b = 0; b < nodes; b++)
            length[a][b] = a == b ? 0 : 3 * MOST;
        paths[a][a] = 1;
        for (size_t steps = 1; steps < nodes; steps++)
            for (size_t via = 0; via < nodes; via++)
                for (size_t b = 0; b < nodes && length[a][via] == steps - 1; b++)
                    if (small->linked[via][b] && length[a][b] >= steps) {
                        length[a][b] = steps;
                        paths[a][b] += paths[a][via];
                    }
    }
    double scores[MOST];
    CHECK(centrality_betweenness(&small->graph, SIZE_MAX, random, scores) == STATUS_OK);
    for (size_t via = 0; via < nodes; via++) {
        double sum = 0;
        for (size_t a = 0; a < nodes; a++)
            for (size_t b = 0; b < a; b++)
                if (via != a && via != b && length[a][via] + length[via][b] == length[a][b])
                    sum += paths[a][via] * paths[via][b] / paths[a][b];
        CHECK_NEAR(scores[via], sum, 1e-9);
    }
}

/* It is an eigenvector of unit length, and its value is no less than that of any star. */
static void check_eigenvector(const struct small *small) {
    double vector[MOST];
    double product[MOST] = {0};
    double value = 0;
    double length = 0;
    CHECK(eigenvector_entries(&small->graph, vector) == STATUS_OK);
    for (size_t a = 0; a < small->graph.nodes; a++) {
        for (size_t b = 0; b < small->graph.nodes; b++)
            product[a] += small->linked[a][b] * vector[b];
        value += product[a] * vector[a];
        length += vector[a] * vector[a];
    }
    CHECK_NEAR(length, 1, 1e-7);
    for (uint32_t a = 0; a < small->graph.nodes; a++) {
        CHECK_NEAR(product[a], value * vector[a], 1e-6);
        CHECK(value + 1e-6 >= sqrt(graph_degree(&small->graph, a)));
    }
}

static void check_adaptive(const struct small *small) {
    uint32_t order[MOST];
    double scores[MOST];
    bool gone[MOST] = {0};
    CHECK(centrality_adaptive(&small->graph, NULL, scores, order) == STATUS_OK);
    for (size_t i = 0; i < small->graph.nodes; gone[order[i++]] = true)
        for (size_t a = 0; a < small->graph.nodes; a++) {
            double degree = 0;
            for (size_t b = 0; b < small->graph.nodes; b++)
                degree += small->linked[a][b] && !gone[b];
            CHECK(a == order[i] ? !gone[a] && degree == scores[i]
                                : gone[a] || degree + (a < order[i]) <= scores[i]);
        }
}

static uint32_t flood(const struct small *small, size_t node, uint64_t *gone) {
    uint32_t size = !(*gone >> node & 1);
    *gone |= (uint64_t)1 << node;
    for (size_t other = 0; other < small->graph.nodes && size > 0; other++)
        size += small->linked[node][other] ? flood(small, other, gone) : 0;
    return size;
}

static uint32_t largest_without(const struct small *small, uint64_t gone) {
    uint32_t largest = 0;
    for (size_t node = 0; node < small->graph.nodes; node++)
        largest = (uint32_t)fmax(largest, flood(small, node, &gone));
    return largest;
}

/* The sizes are right and end at the cap. Returns the nodes that were removed. */
static size_t check_dismantling(const struct small *small, uint32_t cap, enum objective objective,
                                uint64_t seed) {
    struct removal removal;
    uint64_t gone = 0;
    CHECK(dismantle(&small->graph, cap, objective, seed, &removal) == STATUS_OK);
    for (size_t i = 0; i < removal.count; i++) {
        CHECK(largest_without(small, gone) > cap && !(gone >> removal.nodes[i] & 1));
        gone |= (uint64_t)1 << removal.nodes[i];
        CHECK(largest_without(small, gone) == removal.giants[i]);
    }
    CHECK(largest_without(small, gone) <= cap);
    removal_free(&removal);
    return removal.count;
}

/* Six nodes of degree 2 form 70 graphs: 60 rings and 10 pairs of triangles. */
static void rewiring_is_uniform(struct random *random) {
    enum { GRAPHS = 70, RUNS = 300 * GRAPHS };
    static uint32_t counts[1 << 15];
    for (int run = 0; run < RUNS; run++) {
        struct edges edges = {6, 6, (uint32_t[]){0, 1, 2, 3, 4, 5}, (uint32_t[]){1, 2, 0, 4, 5, 3}};
        size_t swaps;
        CHECK(rewire(&edges, 60, random, &swaps) == STATUS_OK);
        uint32_t code = 0;
        for (size_t i = 0; i < 6; i++) {
            const uint32_t high =
                edges.source[i] > edges.target[i] ? edges.source[i] : edges.target[i];
            code |= 1U << (high * (high - 1) / 2 + edges.source[i] + edges.target[i] - high);
        }
        counts[code]++;
    }
    double chi_squared = 0;
    int found = 0;
    for (size_t code = 0; code < 1 << 15; code++) {
        found += counts[code] > 0;
        chi_squared += counts[code] ? pow(counts[code] - 300.0, 2) / 300 : 0;
    }
    CHECK(found == GRAPHS);
    CHECK(chi_squared < 111); /* the 99.9% point for 69 degrees of freedom */
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    struct small small;
    for (int i = 0; i < 100; i++) {
        make_small(&random, i % 2 ? MOST : 10, &small);
        check_betweenness(&small, &random);
        check_adaptive(&small);
        if (graph_arcs(&small.graph) > 0)
            check_eigenvector(&small);
        const uint32_t cap = 1 + (uint32_t)random_below(&random, 5);
        const size_t removed = check_dismantling(
            &small, cap, i % 10 == 1 ? OBJECTIVE_AREA : OBJECTIVE_SIZE, random_bits(&random));
        for (uint64_t gone = 0; i % 2 == 0 && gone >> small.graph.nodes == 0; gone++)
            CHECK((size_t)__builtin_popcountll(gone) >= removed ||
                  largest_without(&small, gone) > cap);
        graph_free(&small.graph);
    }
    rewiring_is_uniform(&random);
}
