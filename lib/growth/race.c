#include "growth/race.h"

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
    *race =
        (struct race){.lists = lists,
                      .weights = weights,
                      .bounds = {calloc(nodes, sizeof(uint32_t)), calloc(nodes, sizeof(uint32_t))},
                      .queue = malloc((nodes + 1) * sizeof(uint32_t)),
                      .seen = calloc(nodes, 1),
                      .entrants = malloc(most * sizeof(struct entrant))};
    if (!hub_create(&race->hub, lists->nodes) || !race->bounds[DOWNSTREAM] ||
        !race->bounds[UPSTREAM] || !race->queue || !race->seen || !race->entrants)
        return false;
    for (size_t node = 0; node < nodes; node++)
        race->bounds[DOWNSTREAM][node] = race->bounds[UPSTREAM][node] = 1;
    return true;
}

void race_free(struct race *race) {
    hub_free(&race->hub);
    free(race->bounds[DOWNSTREAM]);
    free(race->bounds[UPSTREAM]);
    free(race->queue);
    free(race->seen);
    free(race->entrants);
}

/* Whether going in this direction from the node leads to the hub. */
static bool leads_to_hub(const struct race *race, enum flow direction, uint32_t node) {
    return hub_reaches(&race->hub, direction == UPSTREAM ? DOWNSTREAM : UPSTREAM, node);
}

/* The part of the node's set that needs no search. */
static uint32_t shared_size(const struct race *race, enum flow direction, uint32_t node) {
    return leads_to_hub(race, direction, node) ? race->hub.size[direction] : 0;
}

/* Counts the node's set until it is complete or larger than `limit`. */
static void search(struct race *race, enum flow direction, uint32_t node, double limit,
                   struct entrant *entrant) {
    const struct link_lists lists = *race->lists;
    const uint32_t shared = shared_size(race, direction, node);
    const uint8_t avoided = shared ? (uint8_t)(1 << direction) : 0;
    const uint32_t most = (limit < lists.nodes ? (uint32_t)limit : lists.nodes) - shared;
    const uint8_t *restrict sides = race->hub.sides;
    uint8_t *restrict seen = race->seen;
    uint32_t *restrict queue = race->queue;
    uint32_t found = 1;
    uint32_t done = 0;
    queue[0] = node;
    seen[node] = 1;
    for (; done < found && found <= most; done++) {
        for (const struct link_block *block = link_lists_first(&lists, direction, queue[done]);
             block; block = link_lists_next(&lists, direction, block)) {
            for (uint32_t i = 0; i < block->count; i++) {
                const uint32_t next = block->neighbors[i];
                const bool outside = !(sides[next] & avoided);
                link_lists_prefetch(&lists, direction, next);
                queue[found] = next;
                found += outside & !seen[next];
                seen[next] = outside;
            }
        }
    }
    for (uint32_t i = 0; i < found; i++)
        seen[queue[i]] = 0;
    race->effort += done;
    entrant->exact = done == found;
    entrant->size = race->bounds[direction][node] = shared + found;
}

static struct entrant enter(const struct race *race, enum flow direction, uint32_t node) {
    const double weight = race->weights ? race->weights[node] : 1;
    if (hub_shares_component(&race->hub, node))
        return (struct entrant){weight, race->hub.size[direction], true};
    const uint32_t least = shared_size(race, direction, node) + 1;
    const uint32_t bound = race->bounds[direction][node];
    return (struct entrant){weight, bound > least ? bound : least, weight == 0};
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
    hub_follow(&race->hub, race->lists, link);
    uint32_t *ins = race->bounds[UPSTREAM];
    uint32_t *outs = race->bounds[DOWNSTREAM];
    ins[link.target] = ins[link.target] > ins[link.source] ? ins[link.target] : ins[link.source];
    outs[link.source] =
        outs[link.source] > outs[link.target] ? outs[link.source] : outs[link.target];
}
