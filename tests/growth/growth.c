/* Network growth and its measures against plain searches and fresh computations. */
#include "../check.h"
#include "graph/directed.h"
#include "growth/measures.h"
#include "growth/replay.h"
#include "plain_growth.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { MOST_NODES = 400, MOST_LINKS = 4000 };

static void same_or_both_missing(double value, double expected) {
    CHECK(!isnan(value) == !isnan(expected));
    if (!isnan(expected))
        CHECK_NEAR(value, expected, 1e-9);
}

/* Of the first `end` links. With `damaged`, among the damaged nodes alone. */
static void check_giants(const struct history *history, size_t end, bool damaged,
                         const struct measures *measures, size_t k) {
    uint32_t numbers[MOST_NODES];
    struct edges part;
    CHECK(edges_create(0, end, &part) == STATUS_OK);
    for (uint32_t node = 0; node < history->edges.nodes; node++)
        numbers[node] = !damaged || history->damaged[node] ? part.nodes++ : NO_NODE;
    for (size_t i = 0; i < end; i++) {
        const struct link link = link_at(&history->edges, i);
        if (numbers[link.source] != NO_NODE && numbers[link.target] != NO_NODE)
            edges_add(&part, numbers[link.source], numbers[link.target]);
    }
    struct graph forward;
    struct graph backward;
    struct bow_tie fresh;
    CHECK(graph_build(&part, GRAPH_FORWARD, &forward, NULL) == STATUS_OK);
    CHECK(graph_build(&part, GRAPH_BACKWARD, &backward, NULL) == STATUS_OK);
    CHECK(directed_bow_tie(&forward, &backward, &fresh) == STATUS_OK);
    const uint32_t expected[GIANT_COUNT] = {fresh.strong, fresh.in, fresh.out, fresh.whole};
    CHECK(memcmp((damaged ? measures->damaged : measures->giants)[k].sizes, expected,
                 sizeof expected) == 0);
    if (!damaged)
        same_or_both_missing(measures->correlations[k].assortativity,
                             graph_assortativity(&forward, &backward));
    graph_free(&forward);
    graph_free(&backward);
    edges_free(&part);
}

static void check_active_nodes(const struct history *history, size_t end,
                               const struct correlations *correlations) {
    bool linked[MOST_NODES] = {0};
    double degrees[MOST_NODES] = {0};
    double sensitivities[MOST_NODES];
    for (size_t i = 0; i < end; i++) {
        linked[history->edges.source[i]] = linked[history->edges.target[i]] = true;
        degrees[history->edges.source[i]]++;
    }
    uint32_t active = 0;
    for (uint32_t node = 0; node < history->edges.nodes; node++) {
        degrees[active] = degrees[node];
        sensitivities[active] = history->sensitivity[node];
        active += linked[node];
    }
    CHECK(correlations->active == active);
    same_or_both_missing(correlations->degree_sensitivity,
                         gsl_stats_correlation(degrees, 1, sensitivities, 1, active));
}

static double plain_motifs(const struct edges *edges, size_t end) {
    static uint16_t paths[MOST_NODES][MOST_NODES];
    memset(paths, 0, edges->nodes * sizeof *paths);
    double pairs[3] = {0};
    for (size_t i = 0; i < end; i++) {
        for (size_t j = 0; j < end; j++) {
            const struct link one = link_at(edges, i);
            const struct link other = link_at(edges, j);
            if (one.target == other.source && one.source != one.target &&
                other.source != other.target && one.source != other.target &&
                paths[one.source][other.target] < 2)
                pairs[++paths[one.source][other.target]]++;
        }
    }
    return pairs[2] / pairs[1];
}

/* At uneven checkpoints, some of them equal, and up to `stride` links apart. */
static void measures_are_fresh(const struct history *history, size_t stride,
                               struct random *random) {
    static size_t ends[MOST_LINKS];
    size_t count = 0;
    for (size_t end = 1; end <= history->edges.count && count < MOST_LINKS;
         end += random_below(random, stride + 1))
        ends[count++] = end;
    struct measures measures;
    CHECK(measures_trace(history, ends, count, DETAIL_MOTIFS, &measures) == STATUS_OK);
    for (size_t k = 0; k < count; k++) {
        check_giants(history, ends[k], false, &measures, k);
        check_giants(history, ends[k], true, &measures, k);
        check_active_nodes(history, ends[k], &measures.correlations[k]);
        if (ends[k] < 100)
            same_or_both_missing(measures.motifs[k], plain_motifs(&history->edges, ends[k]));
    }
    measures_free(&measures);
}

static void growth_is_plain(enum growth_rule rule, size_t choices, uint32_t nodes, size_t links,
                            struct random *random) {
    struct plain plain = plain_start(rule, nodes, *random);
    struct history history;
    CHECK(grow(rule, choices, nodes, links, random, &history) == STATUS_OK);
    CHECK(history.edges.count == links);
    CHECK(memcmp(history.damaged, plain.damaged, nodes * sizeof(bool)) == 0);
    for (size_t i = 0; i < links; i++) {
        const struct link link = plain_choose(&plain, choices);
        CHECK(link.source == history.edges.source[i] && link.target == history.edges.target[i]);
        plain_add(&plain, link);
    }
    measures_are_fresh(&history, nodes / 8 + 1, random);
    history_free(&history);
    plain_free(&plain);
}

/* Every link joins nodes of the lowest score, and growth ends only when no such link is left. */
static void global_rule_takes_the_lowest(uint32_t nodes, struct random *random) {
    struct plain plain = plain_start(RULE_STRUCTURE, nodes, *random);
    struct history history;
    CHECK(grow(RULE_STRUCTURE, ALL_CHOICES, nodes, (size_t)nodes * nodes, random, &history) ==
          STATUS_OK);
    for (size_t i = 0; i < history.edges.count; i++) {
        const struct link link = link_at(&history.edges, i);
        CHECK(plain_is_new(&plain, link));
        CHECK(plain_reach(&plain, UPSTREAM, link.source) == 1);
        CHECK(plain_reach(&plain, DOWNSTREAM, link.target) == 1);
        plain_add(&plain, link);
    }
    for (uint32_t source = 0; source < nodes; source++)
        for (uint32_t target = 0; target < nodes; target++)
            CHECK(plain_reach(&plain, UPSTREAM, source) > 1 ||
                  plain_reach(&plain, DOWNSTREAM, target) > 1 ||
                  !plain_is_new(&plain, (struct link){source, target}));
    history_free(&history);
    plain_free(&plain);
}

/* Small communities make the giant change places, and give loops and repeats. */
static void replay_is_fresh(struct random *random) {
    enum { NODES = 36, LINKS = 150, COMMUNITY = 6 };
    struct edges given;
    CHECK(edges_create(NODES, LINKS, &given) == STATUS_OK);
    for (size_t i = 0; i < LINKS; i++) {
        const uint32_t source = (uint32_t)random_below(random, NODES);
        const uint64_t near = source / COMMUNITY * COMMUNITY + random_below(random, COMMUNITY);
        edges_add(&given, source, (uint32_t)(i % 8 ? near : random_below(random, NODES)));
    }
    uint32_t originals[NODES];
    size_t repeats;
    struct edges selected;
    CHECK(replay_select(&given, false, &selected, originals, &repeats) == STATUS_OK);
    int present[NODES][NODES] = {0};
    size_t firsts = 0;
    for (size_t i = 0; i < LINKS; i++) {
        if (present[given.source[i]][given.target[i]])
            continue;
        present[given.source[i]][given.target[i]] = 1;
        CHECK(selected.source[firsts] == given.source[i] &&
              selected.target[firsts] == given.target[i]);
        firsts++;
    }
    CHECK(selected.count == firsts && repeats == LINKS - firsts);

    double ranks[NODES];
    double sensitivity[NODES];
    bool damaged[NODES];
    for (size_t node = 0; node < NODES; node++) {
        ranks[node] = node % 7 ? (double)random_below(random, 3) : INFINITY;
        sensitivity[node] = random_uniform(random);
        damaged[node] = random_uniform(random) < 0.7;
    }
    struct edges sorted;
    struct history history = {.sensitivity = sensitivity, .damaged = damaged};
    CHECK(replay_sort(&selected, ranks, &sorted) == STATUS_OK);
    CHECK(replay_shuffle(&sorted, ranks, random, &history.edges) == STATUS_OK);
    const struct edges *edges = &history.edges;
    CHECK(edges->count == firsts);
    for (size_t i = 0; i < edges->count; i++) {
        CHECK(present[edges->source[i]][edges->target[i]]-- == 1);
        CHECK(i == 0 || replay_rank(edges, ranks, i - 1) <= replay_rank(edges, ranks, i));
    }
    measures_are_fresh(&history, 2, random);
    edges_free(&history.edges);
    edges_free(&sorted);
    edges_free(&selected);
    edges_free(&given);
}

int main(void) {
    struct random random = random_stream(1, "test", "growth", 0);
    growth_is_plain(RULE_RANDOM, 1, 300, 1500, &random);
    growth_is_plain(RULE_RANDOM, 1, 12, 132, &random);
    for (enum growth_rule rule = RULE_SENSITIVITY; rule <= RULE_HYBRID; rule++) {
        growth_is_plain(rule, 1, 50, 200, &random);
        growth_is_plain(rule, 2, MOST_NODES, 2400, &random);
        growth_is_plain(rule, 3, 300, 3600, &random);
        growth_is_plain(rule, 7, 100, 1000, &random);
        for (uint32_t nodes = 2; nodes < 20; nodes++)
            growth_is_plain(rule, 2, nodes, (size_t)nodes * (nodes - 1) / 2, &random);
    }
    for (uint32_t nodes = 2; nodes < 30; nodes++)
        global_rule_takes_the_lowest(nodes, &random);
    for (size_t i = 0; i < 20; i++)
        replay_is_fresh(&random);
    return 0;
}
