#include "growth/degrees.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>

struct degree {
    uint32_t count[2];  /* by direction: out and in */
    uint32_t gained[2]; /* since the last checkpoint */
};

enum { FETCH_AHEAD = 8 };

bool degrees_create(struct degrees *degrees, const struct history *history) {
    const size_t room = (size_t)history->edges.nodes + 1;
    *degrees = (struct degrees){.history = history,
                                .of = large_calloc(room, sizeof(struct degree)),
                                .changed = malloc(room * sizeof(uint32_t))};
    return degrees->of && degrees->changed;
}

void degrees_free(struct degrees *degrees) {
    free(degrees->of);
    free(degrees->changed);
}

static void count_node(struct degrees *degrees, uint32_t node, enum flow direction) {
    const double *sensitivities = degrees->history->sensitivity;
    struct degree *degree = &degrees->of[node];
    const uint64_t old = degree->count[direction];
    const uint64_t gained = degree->gained[direction];
    const uint64_t other = degree->count[!direction];
    const uint64_t square_gained = gained * (2 * old + gained);
    degrees->sum += gained * other;
    degrees->squares[direction] += (__int128_t)square_gained * other;
    degrees->squares[!direction] += (__int128_t)gained * (other * other);
    degrees->active += old + other == 0;
    if (sensitivities && old + other == 0) {
        degrees->sensitivity += sensitivities[node];
        degrees->sensitivity_squares += sensitivities[node] * sensitivities[node];
    }
    if (sensitivities && direction == DOWNSTREAM) {
        degrees->out_squares += (double)square_gained;
        degrees->out_sensitivity += (double)gained * sensitivities[node];
    }
    degree->count[direction] += degree->gained[direction];
    degree->gained[direction] = 0;
}

/* A node's new out-links change y on all its old in-links, and the other way round. Taking them
 * together, once per checkpoint, keeps hubs from costing the square of their degree. */
static void count_side(struct degrees *degrees, const struct link_lists *lists, size_t end,
                       enum flow direction) {
    const struct edges *edges = &degrees->history->edges;
    const uint32_t *gaining = direction == DOWNSTREAM ? edges->source : edges->target;
    const enum flow across = reverse(direction);
    struct degree *of = degrees->of;
    uint32_t *changed = degrees->changed;
    size_t count = 0;
    for (size_t i = degrees->links; i < end; i++) {
        const uint32_t node = gaining[i];
        changed[count] = node;
        count += of[node].gained[direction]++ == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * (size_t)FETCH_AHEAD < count) {
            link_lists_prefetch(lists, across, changed[i + 2 * (size_t)FETCH_AHEAD]);
            link_lists_prefetch(lists, across,
                                link_lists_first(lists, across, changed[i + FETCH_AHEAD])->next);
        }
        uint64_t partners = 0;
        for (const struct link_block *block = link_lists_first(lists, across, changed[i]); block;
             block = link_lists_next(lists, across, block))
            for (uint32_t j = 0; j < BLOCK_ROOM; j++) /* a fixed count spares a hard branch */
                partners += of[block->neighbors[j]].count[across] * (j < block->count);
        degrees->products += (__int128_t)partners * of[changed[i]].gained[direction];
        count_node(degrees, changed[i], direction);
    }
}

void degrees_advance(struct degrees *degrees, const struct link_lists *lists, size_t end) {
    count_side(degrees, lists, end, DOWNSTREAM);
    count_side(degrees, lists, end, UPSTREAM);
    for (; degrees->links < end; degrees->links++) {
        const struct link link = link_at(&degrees->history->edges, degrees->links);
        degrees->products += (uint64_t)degrees->of[link.source].count[UPSTREAM] *
                             degrees->of[link.target].count[DOWNSTREAM];
    }
}

static double correlation(double covariance, double variance, double other_variance) {
    return variance > 0 && other_variance > 0 ? covariance / sqrt(variance * other_variance) : NAN;
}

double degrees_assortativity(const struct degrees *degrees) {
    const __int128_t count = degrees->links;
    const __int128_t centre = degrees->sum * degrees->sum;
    return correlation((double)(count * degrees->products - centre),
                       (double)(count * degrees->squares[0] - centre),
                       (double)(count * degrees->squares[1] - centre));
}

double degrees_with_sensitivity(const struct degrees *degrees) {
    const double count = degrees->active;
    const double links = (double)degrees->links;
    const double squares = count * degrees->sensitivity_squares;
    const double variance = squares - degrees->sensitivity * degrees->sensitivity;
    /* Equal sensitivities leave a variance of mere rounding errors. */
    return correlation(count * degrees->out_sensitivity - links * degrees->sensitivity,
                       count * degrees->out_squares - links * links,
                       variance > 1e-9 * squares ? variance : 0);
}
