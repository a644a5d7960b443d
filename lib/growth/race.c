#include "growth/race.h"

#include "num/large.h"

#include <math.h>
#include <stdlib.h>

struct entrant {
    double weight;
    uint32_t size; /* a lower bound, unless `exact` */
    bool exact;
};

/* While nobody's size is known, a search may go this far beyond what is needed to lose the lead. */
enum { OVERSHOOT = 4, HEAD_START = 32 };

bool race_create(struct race *race, const struct link_lists *lists, const double *weights,
                 size_t most) {
    const size_t nodes = lists->nodes;
    *race = (struct race){.lists = lists,
                          .weights = weights,
                          .bounds = large_calloc(nodes, sizeof *race->bounds),
                          .queue = malloc((nodes + 1) * sizeof(uint32_t)),
                          .seen = calloc(nodes, 1),
                          .entrants = malloc(most * sizeof(struct entrant))};
    if (!pivot_create(&race->pivot, lists->nodes) || !race->bounds || !race->queue || !race->seen ||
        !race->entrants)
        return false;
    for (size_t node = 0; node < nodes; node++)
        race->bounds[node][DOWNSTREAM] = race->bounds[node][UPSTREAM] = 1;
    return true;
}

void race_free(struct race *race) {
    pivot_free(&race->pivot);
    free(race->bounds);
    free(race->queue);
    free(race->seen);
    free(race->entrants);
}

static uint32_t larger(uint32_t one, uint32_t other) {
    return one > other ? one : other;
}

/* The part of the node's set that needs no search. */
static uint32_t shared_size(const struct race *race, enum flow direction, uint32_t node) {
    return race->pivot.reaches[reverse(direction)][node] ? race->pivot.size[direction] : 0;
}

/* Counts the node's set until it is complete or larger than `limit`. */
static void search(struct race *race, enum flow direction, uint32_t node, double limit,
                   struct entrant *entrant) {
    const uint32_t nodes = race->lists->nodes;
    const uint32_t shared = shared_size(race, direction, node);
    const uint32_t most = (limit < nodes ? (uint32_t)limit : nodes) - shared;
    bool *seen = shared ? race->pivot.reaches[direction] : race->seen;
    const uint32_t found = link_lists_search(race->lists, direction, node, most, seen, race->queue);
    for (uint32_t i = 0; i < found; i++)
        seen[race->queue[i]] = false;
    entrant->exact = found <= most;
    entrant->size = race->bounds[node][direction] = shared + found;
}

static struct entrant enter(const struct race *race, enum flow direction, uint32_t node) {
    const double weight = race->weights ? race->weights[node] : 1;
    if (pivot_shares_component(&race->pivot, node))
        return (struct entrant){weight, race->pivot.size[direction], true};
    const uint32_t least = shared_size(race, direction, node) + 1;
    return (struct entrant){weight, larger(race->bounds[node][direction], least), weight == 0};
}

static double score(const struct entrant *entrant) {
    return entrant->weight * entrant->size;
}

/* How far to search the leader: until a finished entrant beats it, or well past the runner-up. */
static double search_limit(const struct entrant *entrants, size_t count, size_t leader,
                           uint32_t shared) {
    const double weight = entrants[leader].weight;
    double limit = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double level = score(&entrants[i]) / weight + 1;
        const double far =
            entrants[i].exact ? level : shared + OVERSHOOT * (level - shared) + HEAD_START;
        if (i != leader && far < limit)
            limit = far;
    }
    return limit;
}

uint32_t race_run(struct race *race, enum flow direction, const uint32_t *nodes, size_t count) {
    struct entrant *entrants = race->entrants;
    for (size_t i = 0; i < count; i++)
        entrants[i] = enter(race, direction, nodes[i]);
    for (;;) {
        size_t leader = 0;
        for (size_t i = 1; i < count; i++)
            leader = score(&entrants[i]) < score(&entrants[leader]) ? i : leader;
        const uint32_t node = nodes[leader];
        if (entrants[leader].exact)
            return node;
        search(race, direction, node,
               search_limit(entrants, count, leader, shared_size(race, direction, node)),
               &entrants[leader]);
    }
}

void race_follow(struct race *race, struct link link) {
    struct pivot *pivot = &race->pivot;
    if (pivot_shares_component(pivot, link.source) && pivot_shares_component(pivot, link.target))
        return;
    pivot_follow(pivot, race->lists, link);
    uint32_t *source = race->bounds[link.source];
    uint32_t *target = race->bounds[link.target];
    /* A pivot spares each node in its OUT the search of its IN, and the other way round. */
    if ((uint64_t)source[UPSTREAM] * target[DOWNSTREAM] >
        (uint64_t)pivot->size[UPSTREAM] * pivot->size[DOWNSTREAM])
        pivot_move(pivot, race->lists, link.source);
    target[UPSTREAM] = larger(target[UPSTREAM], source[UPSTREAM]);
    source[DOWNSTREAM] = larger(source[DOWNSTREAM], target[DOWNSTREAM]);
}
