#include "growth/grow.h"

#include "growth/race.h"

#include <stdlib.h>

/* Candidates do not depend on the network, so their memory can be fetched this many draws early.
 * Among many choices, though, few win and have their lists changed. */
enum { FORESIGHT = 16, FEW_CHOICES = 8 };

enum { WASTE_PER_LINK = 100, SPARE_CANDIDATES = 30000000 };

struct growth {
    enum growth_rule rule;
    size_t choices;
    struct random *random;
    struct random scout; /* the same stream, whole rounds of sources and targets ahead */
    struct history *history;
    struct link_lists lists;
    struct race race;
    uint32_t *candidates;
    size_t wasted; /* draws that gave a loop or a repeat */
};

void history_free(struct history *history) {
    edges_free(&history->edges);
    free(history->sensitivity);
    free(history->damaged);
}

static void add(struct growth *growth, struct link link) {
    edges_add(&growth->history->edges, link.source, link.target);
    link_lists_add(&growth->lists, link);
}

static bool is_new(const struct growth *growth, struct link link) {
    return link.source != link.target && !link_lists_has(&growth->lists, link);
}

static uint32_t choose(struct growth *growth, enum flow direction) {
    const struct history *history = growth->history;
    uint32_t *candidates = growth->candidates;
    for (size_t i = 0; i < growth->choices; i++) {
        const uint32_t later = (uint32_t)random_below(&growth->scout, history->edges.nodes);
        if (growth->choices <= FEW_CHOICES)
            link_lists_prefetch(&growth->lists, reverse(direction), later);
        if (growth->rule >= RULE_STRUCTURE)
            race_prefetch(&growth->race, direction, later);
        if (growth->rule == RULE_SENSITIVITY || growth->rule == RULE_HYBRID)
            __builtin_prefetch(&history->sensitivity[later]);
        candidates[i] = (uint32_t)random_below(growth->random, history->edges.nodes);
    }
    if (growth->rule >= RULE_STRUCTURE)
        return race_run(&growth->race, direction, candidates, growth->choices);
    uint32_t best = candidates[0];
    for (size_t i = 1; i < growth->choices; i++)
        if (history->sensitivity[candidates[i]] < history->sensitivity[best])
            best = candidates[i];
    return best;
}

/* Any link can be drawn, but many choices make most of them hopelessly rare. Filling a whole
 * network at random wastes only ln(links) draws per link, far fewer than this allows. */
static bool choose_link(struct growth *growth, struct link *link) {
    const size_t most =
        WASTE_PER_LINK * growth->history->edges.count + SPARE_CANDIDATES / growth->choices;
    for (; growth->wasted <= most; growth->wasted++) {
        link->source = choose(growth, UPSTREAM);
        link->target = choose(growth, DOWNSTREAM);
        if (is_new(growth, *link))
            return true;
    }
    return false;
}

static enum status grow_locally(struct growth *growth, size_t links) {
    const struct history *history = growth->history;
    const bool races = growth->rule >= RULE_STRUCTURE;
    const double *weights = growth->rule == RULE_HYBRID ? history->sensitivity : NULL;
    growth->candidates = malloc(growth->choices * sizeof(uint32_t));
    if (!growth->candidates ||
        (races && !race_create(&growth->race, &growth->lists, weights, growth->choices)))
        return STATUS_NO_MEMORY;
    growth->scout = *growth->random;
    const size_t round = 2 * growth->choices;
    for (size_t i = 0; i < (FORESIGHT + round - 1) / round * round; i++)
        random_bits(&growth->scout);

    struct link link;
    while (history->edges.count < links && choose_link(growth, &link)) {
        add(growth, link);
        if (races)
            race_follow(&growth->race, link);
    }
    return STATUS_OK;
}

/* Under the global structure rule a source that wins has no in-link and gains none, so the winners
 * are always the nodes without in-links; likewise the targets. The network stays bipartite.
 * `order` holds the nodes with out-links, then those without any link, then those with in-links. */
static enum status grow_globally(struct growth *growth, size_t links) {
    const struct history *history = growth->history;
    uint32_t *order = growth->candidates = malloc(history->edges.nodes * sizeof(uint32_t));
    if (!order)
        return STATUS_NO_MEMORY;
    for (uint32_t node = 0; node < history->edges.nodes; node++)
        order[node] = node;
    size_t low = 0;
    size_t high = history->edges.nodes;
    while (history->edges.count < links &&
           history->edges.count < high * (history->edges.nodes - low) - (high - low)) {
        const size_t from = random_below(growth->random, high);
        size_t to = low + random_below(growth->random, history->edges.nodes - low);
        const struct link link = {order[from], order[to]};
        if (!is_new(growth, link))
            continue;
        add(growth, link);
        if (from >= low) {
            to = to == low ? from : to;
            order[from] = order[low];
            order[low++] = link.source;
        }
        if (to < high) {
            order[to] = order[--high];
            order[high] = link.target;
        }
    }
    return STATUS_OK;
}

enum status grow(enum growth_rule rule, size_t choices, uint32_t nodes, size_t links,
                 struct random *random, struct history *history) {
    *history = (struct history){.sensitivity = malloc(nodes * sizeof(double)),
                                .damaged = malloc(nodes * sizeof(bool))};
    if (edges_create(nodes, links, &history->edges) != STATUS_OK || !history->sensitivity ||
        !history->damaged)
        return STATUS_NO_MEMORY;
    for (uint32_t node = 0; node < nodes; node++) {
        const double bias = random_uniform(random);
        history->sensitivity[node] = 2 * bias * (1 - bias);
        history->damaged[node] = random_uniform(random) < history->sensitivity[node];
    }

    struct growth growth = {.rule = choices == 1 ? RULE_RANDOM : rule,
                            .choices = rule == RULE_RANDOM ? 1 : choices,
                            .random = random,
                            .history = history};
    enum status status = STATUS_OK;
    if (!link_lists_create(&growth.lists, nodes, links))
        status = STATUS_NO_MEMORY;
    else if (growth.choices != ALL_CHOICES)
        status = grow_locally(&growth, links);
    else if (rule == RULE_STRUCTURE) /* under the others, the least sensitive node wins both ends */
        status = grow_globally(&growth, links);
    link_lists_free(&growth.lists);
    race_free(&growth.race);
    free(growth.candidates);
    return status;
}
