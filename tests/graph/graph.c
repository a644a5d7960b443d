/* Graph algorithms against plain versions on an adjacency matrix, and generators against theory. */
#include "../check.h"
#include "graph/bond.h"
#include "graph/directed.h"
#include "graph/generate.h"
#include "graph/measures.h"
#include "graph/onion.h"
#include "num/blas.h"
#include "num/stats.h"

#include <string.h>

enum { MOST = 40 };

struct matrix {
    uint32_t nodes;
    bool at[MOST][MOST];
};

/* With loops, repeats and isolated nodes. */
static struct edges any_edges(struct random *random) {
    struct edges edges;
    const uint32_t nodes = 1 + (uint32_t)random_below(random, MOST);
    const size_t count = random_below(random, 4 * (size_t)nodes);
    CHECK(edges_create(nodes, count, &edges) == STATUS_OK);
    while (edges.count < count)
        edges_add(&edges, (uint32_t)random_below(random, nodes),
                  (uint32_t)random_below(random, nodes));
    return edges;
}

static struct matrix matrix_of(const struct edges *edges, size_t count, bool directed) {
    struct matrix matrix = {.nodes = edges->nodes};
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = edges->source[i];
        const uint32_t b = edges->target[i];
        matrix.at[a][b] |= directed || a != b;
        matrix.at[b][a] |= !directed && a != b;
    }
    return matrix;
}

static struct matrix closure(struct matrix matrix) {
    for (uint32_t via = 0; via < matrix.nodes; via++) {
        matrix.at[via][via] = true;
        for (uint32_t a = 0; a < matrix.nodes; a++)
            for (uint32_t b = 0; b < matrix.nodes && matrix.at[a][via]; b++)
                matrix.at[a][b] |= matrix.at[via][b];
    }
    return matrix;
}

static uint32_t row_sum(const struct matrix *matrix, uint32_t node) {
    uint32_t sum = 0;
    for (uint32_t other = 0; other < matrix->nodes; other++)
        sum += matrix->at[node][other];
    return sum;
}

static void check_onion(struct matrix matrix, const struct graph *graph) {
    struct onion onion;
    CHECK(onion_decompose(graph, &onion) == STATUS_OK);
    bool gone[MOST] = {0};
    for (uint32_t layer = 1, core = 0, left = matrix.nodes; left > 0; layer++) {
        uint32_t least = MOST;
        for (uint32_t node = 0; node < matrix.nodes; node++)
            least = !gone[node] && row_sum(&matrix, node) < least ? row_sum(&matrix, node) : least;
        core = least > core ? least : core;
        const struct matrix before = matrix;
        for (uint32_t node = 0; node < matrix.nodes; node++) {
            if (gone[node] || row_sum(&before, node) > core)
                continue;
            CHECK(onion.layer[node] == layer && onion.core[layer] == core);
            gone[node] = true;
            left--;
            for (uint32_t other = 0; other < matrix.nodes; other++)
                matrix.at[other][node] = false;
        }
    }
    onion_free(&onion);
}

static void check_measures(const struct matrix *matrix, const struct graph *graph) {
    struct graph_measures measures;
    CHECK(graph_measure(graph, &measures) == STATUS_OK);
    double paths[2] = {0};
    double vectors[MOST * MOST];
    const int size = (int)matrix->nodes;
    for (int a = 0; a < size; a++)
        for (int b = 0; b < size; b++) {
            vectors[a * size + b] = matrix->at[a][b];
            for (int c = 0; c < size; c++)
                paths[matrix->at[a][c]] += a != c && matrix->at[a][b] && matrix->at[b][c];
        }
    if (paths[0] + paths[1] == 0)
        return;
    CHECK_NEAR(measures.clustering, paths[1] / (paths[0] + paths[1]), 1e-14);
    double values[MOST];
    double work[MOST * MOST];
    int failed;
    LAPACK_dsyev("V", "L", &size, vectors, &size, values, work, &(int){MOST * MOST}, &failed);
    const double deviation = stats_moments(vectors + (size - 1) * size, matrix->nodes, 1).deviation;
    if (values[size - 1] - values[size - 2] > 1e-3)
        CHECK_NEAR(measures.eigenvector_variance, deviation * deviation, 1e-8);
}

static void check_bow_tie(const struct edges *edges) {
    const struct matrix reach = closure(matrix_of(edges, edges->count, true));
    struct bow_tie expected = {0};
    for (uint32_t node = 0; node < edges->nodes; node++) {
        struct bow_tie own = {0};
        for (uint32_t other = 0; other < edges->nodes; other++) {
            own.strong += reach.at[node][other] && reach.at[other][node];
            own.in += reach.at[other][node];
            own.out += reach.at[node][other];
            own.whole += reach.at[node][other] || reach.at[other][node];
        }
        expected = own.strong > expected.strong ? own : expected;
    }
    struct graph forward;
    struct graph backward;
    struct bow_tie found;
    CHECK(graph_build(edges, GRAPH_FORWARD, &forward, NULL) == STATUS_OK);
    CHECK(graph_build(edges, GRAPH_BACKWARD, &backward, NULL) == STATUS_OK);
    CHECK(directed_bow_tie(&forward, &backward, &found) == STATUS_OK);
    CHECK(memcmp(&found, &expected, sizeof found) == 0);
    graph_free(&forward);
    graph_free(&backward);
}

static void check_clusters(const struct edges *edges) {
    struct percolation percolation;
    CHECK(percolation_create(edges->nodes, &percolation) == STATUS_OK);
    for (uint32_t added = 0; added < edges->count; added++) {
        percolation_add(&percolation, edges, &added, 0, 1);
        const struct matrix reach = closure(matrix_of(edges, added + 1, false));
        uint32_t second = 0;
        uint64_t squares = 0;
        for (uint32_t node = 0; node < edges->nodes; node++) {
            const uint32_t size = reach.at[node][percolation.root] ? 0 : row_sum(&reach, node);
            second = size > second ? size : second;
            squares += size;
        }
        CHECK(percolation.giant == row_sum(&reach, percolation.root) &&
              percolation.giant >= second);
        CHECK(percolation.second == second && percolation.squares == squares);
    }
    percolation_free(&percolation);
}

/* Generates, and checks that the result is a simple graph. */
static struct graph make(struct graph_recipe recipe, struct random *random) {
    struct edges edges;
    struct graph graph;
    struct dropped_edges dropped;
    CHECK(!graph_recipe_fault(&recipe) && graph_generate(&recipe, random, &edges) == STATUS_OK);
    CHECK(graph_build(&edges, recipe.directed ? GRAPH_FORWARD : GRAPH_UNDIRECTED, &graph,
                      &dropped) == STATUS_OK);
    CHECK(dropped.loops + dropped.repeats == 0);
    edges_free(&edges);
    return graph;
}

enum { NODES = 50000 };

/* law[k] is the chance of degree k, up to 11. Each count is within five standard errors. */
static void check_degrees(struct graph graph, const double *law) {
    double counts[12] = {0};
    for (uint32_t node = 0; node < graph.nodes; node++)
        if (graph_degree(&graph, node) < 12)
            counts[graph_degree(&graph, node)]++;
    for (size_t k = 0; k < 12; k++)
        CHECK_NEAR(counts[k], NODES * law[k], 5 * sqrt(NODES * law[k]) + 10);
    graph_free(&graph);
}

static void degrees_follow_their_laws(struct random *random) {
    double laws[4][12] = {{0}};
    double totals[2] = {0};
    for (int k = 2; k <= 100; k++) {
        totals[0] += pow(k, -2.5);
        totals[1] += pow(k, -2.5) * exp(-k / 5.0);
    }
    for (unsigned k = 0; k < 12; k++) {
        laws[0][k] = exp(-4) * pow(4, k) / tgamma(k + 1);
        laws[1][k] = k < 2 ? 0 : pow(k, -2.5) / totals[0];
        laws[2][k] = k < 2 ? 0 : pow(k, -2.5) * exp(-(double)k / 5) / totals[1];
        laws[3][k] = k < 3 ? 0 : 24.0 / (k * (k + 1) * (k + 2));
    }
    struct graph_recipe recipe = {.nodes = NODES,
                                  .degree = 4,
                                  .exponent = 2.5,
                                  .cutoff = 5,
                                  .min_degree = 2,
                                  .max_degree = 100,
                                  .links = 3};
    const enum graph_model models[] = {MODEL_ERDOS_RENYI, MODEL_POISSON, MODEL_POWERLAW,
                                       MODEL_POLYLOG, MODEL_BARABASI_ALBERT};
    for (size_t i = 0; i < 5; i++) {
        recipe.model = models[i];
        check_degrees(make(recipe, random), laws[i ? i - 1 : 0]);
    }
    check_degrees(
        make((struct graph_recipe){MODEL_ERDOS_RENYI, NODES, .directed = true, .degree = 4},
             random),
        laws[0]);

    /* A ring's 9 closed pairs per node each survive with chance 0.9^3, and degrees get a variance
     * of 3 p (2 - p). */
    const double triangles = 9 * pow(0.9, 3);
    const double pairs = (6 * 5 + 3 * 0.1 * 1.9) / 2;
    struct graph ring = make(
        (struct graph_recipe){MODEL_WATTS_STROGATZ, NODES, .degree = 6, .rewire = 0.1}, random);
    struct graph_measures measures;
    CHECK(graph_measure(&ring, &measures) == STATUS_OK && measures.degree_mean == 6);
    CHECK_NEAR(measures.clustering, triangles / pairs, 0.01);
    graph_free(&ring);
}

static void tight_graphs_are_exact(struct random *random) {
    for (uint32_t nodes = 1; nodes < 15; nodes++)
        for (uint32_t degree = 0; degree < nodes; degree += 1 + nodes % 2) {
            struct graph graph =
                make((struct graph_recipe){MODEL_REGULAR, nodes, .degree = degree}, random);
            for (uint32_t node = 0; node < nodes; node++)
                CHECK(graph_degree(&graph, node) == degree);
            graph_free(&graph);
            graph = make((struct graph_recipe){MODEL_WATTS_STROGATZ, nodes, .degree = degree & ~1U,
                                               .rewire = 1},
                         random);
            CHECK(graph_arcs(&graph) == (size_t)nodes * (degree & ~1U));
            graph_free(&graph);
        }
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    for (int round = 0; round < 300; round++) {
        struct edges edges = any_edges(&random);
        const struct matrix matrix = matrix_of(&edges, edges.count, false);
        struct graph graph;
        CHECK(graph_build(&edges, GRAPH_UNDIRECTED, &graph, NULL) == STATUS_OK);
        check_onion(matrix, &graph);
        check_measures(&matrix, &graph);
        check_bow_tie(&edges);
        if (round % 5 == 0)
            check_clusters(&edges);
        graph_free(&graph);
        edges_free(&edges);
    }
    degrees_follow_their_laws(&random);
    tight_graphs_are_exact(&random);
}
