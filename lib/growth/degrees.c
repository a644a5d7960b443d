#include "growth/degrees.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>

/* All that a change of a node's degree needs, within one cache line. */
struct degree {
    uint32_t count[2]; /* by direction: out and in */
    uint32_t start[2]; /* of its rows */
    uint32_t gained;   /* since the last checkpoint */
    double sensitivity;
};

struct degrees {
    const struct edges *edges;
    struct graph rows[2]; /* of the finished network; the links so far come first in each */
    struct degree *of;
    uint32_t *counts[2]; /* the same as in `of`, but dense enough to stay in the cache */
    uint32_t *changed;
    size_t links; /* counted so far */
    uint32_t active;

    /* Over links, of x, the source's in-degree, and y, the target's out-degree. Both have one sum.
     */
    uint64_t sum;
    __int128_t squares[2], products;
    /* Over active nodes. */
    double out_squares, sensitivity, sensitivity_squares, out_sensitivity;
};

enum { AHEAD = 12 };

static void count_node(struct degrees *degrees, uint32_t node, enum flow direction) {
    struct degree *degree = &degrees->of[node];
    const uint64_t old = degree->count[direction];
    const uint64_t gained = degree->gained;
    const uint64_t other = degree->count[!direction];
    const uint64_t square_gained = gained * (2 * old + gained);
    degrees->sum += gained * other;
    degrees->squares[direction] += (__int128_t)square_gained * other;
    degrees->squares[!direction] += (__int128_t)gained * (other * other);
    if (old + other == 0) {
        degrees->active++;
        degrees->sensitivity += degree->sensitivity;
        degrees->sensitivity_squares += degree->sensitivity * degree->sensitivity;
    }
    if (direction == DOWNSTREAM) {
        degrees->out_squares += (double)square_gained;
        degrees->out_sensitivity += (double)gained * degree->sensitivity;
    }
    degrees->counts[direction][node] = degree->count[direction] += degree->gained;
    degree->gained = 0;
}

/* A node's new out-links change y on all its in-links, and the other way round. Taking them
 * together, once per checkpoint, keeps a node from costing the square of its degree. Inlined,
 * gcc would copy the 128-bit sums through vector registers, and stall on each. */
__attribute__((noinline)) static void count_side(struct degrees *degrees, size_t end,
                                                 enum flow direction) {
    const struct edges *edges = degrees->edges;
    const uint32_t *gaining = direction == DOWNSTREAM ? edges->source : edges->target;
    const enum flow across = reverse(direction);
    const uint32_t *neighbors = degrees->rows[across].neighbors;
    const uint32_t *counts = degrees->counts[across];
    struct degree *of = degrees->of;
    uint32_t *changed = degrees->changed;
    size_t count = 0;
    for (size_t i = degrees->links; i < end; i++) {
        if (i + AHEAD < edges->count)
            __builtin_prefetch(&of[gaining[i + AHEAD]]);
        changed[count] = gaining[i];
        count += of[gaining[i]].gained++ == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * (size_t)AHEAD < count) {
            const struct degree *soon = &of[changed[i + AHEAD]];
            __builtin_prefetch(&of[changed[i + 2 * (size_t)AHEAD]]);
            __builtin_prefetch(&neighbors[soon->start[across]]);
            __builtin_prefetch(&neighbors[soon->start[across] + soon->count[across]]);
        }
        const struct degree *degree = &of[changed[i]];
        const uint32_t *row = neighbors + degree->start[across];
        uint64_t partners = 0;
        for (uint32_t j = 0; j < degree->count[across]; j++)
            partners += counts[row[j]];
        degrees->products += (__int128_t)partners * degree->gained;
        count_node(degrees, changed[i], direction);
    }
}

/* The new links enter with their new y and their old x, which then changes as on any other. */
static void advance(struct degrees *degrees, size_t end) {
    count_side(degrees, end, DOWNSTREAM);
    for (size_t i = degrees->links; i < end; i++)
        degrees->products += (uint64_t)degrees->counts[UPSTREAM][degrees->edges->source[i]] *
                             degrees->counts[DOWNSTREAM][degrees->edges->target[i]];
    count_side(degrees, end, UPSTREAM);
    degrees->links = end;
}

static double correlation(double covariance, double variance, double other_variance) {
    return variance > 0 && other_variance > 0 ? covariance / sqrt(variance * other_variance) : NAN;
}

static double assortativity(const struct degrees *degrees) {
    const __int128_t count = degrees->links;
    const __int128_t centre = (__int128_t)degrees->sum * degrees->sum;
    return correlation((double)(count * degrees->products - centre),
                       (double)(count * degrees->squares[0] - centre),
                       (double)(count * degrees->squares[1] - centre));
}

static double with_sensitivity(const struct degrees *degrees) {
    const double count = degrees->active;
    const double links = (double)degrees->links;
    const double squares = count * degrees->sensitivity_squares;
    const double variance = squares - degrees->sensitivity * degrees->sensitivity;
    /* Equal sensitivities leave a variance of mere rounding errors. */
    return correlation(count * degrees->out_sensitivity - links * degrees->sensitivity,
                       count * degrees->out_squares - links * links,
                       variance > 1e-9 * squares ? variance : 0);
}

enum status degrees_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                          struct correlations *correlations) {
    const struct edges *edges = &history->edges;
    const size_t room = (size_t)edges->nodes + 1;
    uint32_t *memory = large_calloc(3 * room, sizeof *memory);
    struct degrees degrees = {.edges = edges, .of = large_calloc(room, sizeof(struct degree))};
    struct graph *rows = degrees.rows;
    const bool ready = memory && degrees.of &&
                       graph_build(edges, GRAPH_FORWARD, &rows[DOWNSTREAM], NULL) == STATUS_OK &&
                       graph_build(edges, GRAPH_BACKWARD, &rows[UPSTREAM], NULL) == STATUS_OK;
    if (ready) {
        degrees.counts[DOWNSTREAM] = memory;
        degrees.counts[UPSTREAM] = memory + room;
        degrees.changed = memory + 2 * room;
        for (uint32_t node = 0; node < edges->nodes; node++)
            degrees.of[node] = (struct degree){
                .start = {rows[DOWNSTREAM].starts[node], rows[UPSTREAM].starts[node]},
                .sensitivity = history->sensitivity ? history->sensitivity[node] : 0};
        for (size_t k = 0; k < checkpoints; k++) {
            advance(&degrees, ends[k]);
            correlations[k] = (struct correlations){degrees.active, assortativity(&degrees),
                                                    with_sensitivity(&degrees)};
        }
    }
    graph_free(&rows[DOWNSTREAM]);
    graph_free(&rows[UPSTREAM]);
    free(degrees.of);
    free(memory);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
