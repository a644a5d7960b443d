/* Competitive growth as its definition reads: a full search for every candidate. The tests compare
 * the library with it, and the benchmark times it. */
#pragma once

#include "growth/grow.h"

#include <stdlib.h>

struct plain_row {
    uint32_t count;
    uint32_t *nodes;
};

struct plain {
    enum growth_rule rule;
    uint32_t nodes, searches;
    struct random random;
    double *sensitivity;
    bool *damaged;
    struct plain_row *rows[2]; /* by direction */
    uint32_t *seen_in, *queue;
};

static inline void *plain_allocate(void *memory, size_t count, size_t size) {
    void *fresh = memory ? realloc(memory, count * size) : calloc(count, size);
    if (!fresh)
        abort();
    return fresh;
}

static inline struct plain plain_start(enum growth_rule rule, uint32_t nodes,
                                       struct random random) {
    struct plain plain = {.rule = rule,
                          .nodes = nodes,
                          .random = random,
                          .sensitivity = plain_allocate(NULL, nodes, sizeof(double)),
                          .damaged = plain_allocate(NULL, nodes, sizeof(bool)),
                          .rows = {plain_allocate(NULL, nodes, sizeof(struct plain_row)),
                                   plain_allocate(NULL, nodes, sizeof(struct plain_row))},
                          .seen_in = plain_allocate(NULL, nodes, sizeof(uint32_t)),
                          .queue = plain_allocate(NULL, nodes, sizeof(uint32_t))};
    for (uint32_t node = 0; node < nodes; node++) {
        const double bias = random_uniform(&plain.random);
        plain.sensitivity[node] = 2 * bias * (1 - bias);
        plain.damaged[node] = random_uniform(&plain.random) < plain.sensitivity[node];
    }
    return plain;
}

static inline void plain_free(struct plain *plain) {
    for (size_t direction = 0; direction < 2; direction++) {
        for (uint32_t node = 0; node < plain->nodes; node++)
            free(plain->rows[direction][node].nodes);
        free(plain->rows[direction]);
    }
    free(plain->sensitivity);
    free(plain->damaged);
    free(plain->seen_in);
    free(plain->queue);
}

static inline void plain_append(struct plain_row *row, uint32_t node) {
    enum { STEP = 16 };
    if (row->count % STEP == 0)
        row->nodes = plain_allocate(row->nodes, row->count + STEP, sizeof node);
    row->nodes[row->count++] = node;
}

static inline void plain_add(struct plain *plain, struct link link) {
    plain_append(&plain->rows[DOWNSTREAM][link.source], link.target);
    plain_append(&plain->rows[UPSTREAM][link.target], link.source);
}

static inline bool plain_is_new(const struct plain *plain, struct link link) {
    const struct plain_row *row = &plain->rows[DOWNSTREAM][link.source];
    for (uint32_t i = 0; i < row->count; i++)
        if (row->nodes[i] == link.target)
            return false;
    return link.source != link.target;
}

/* The size of a node's OUT or IN. */
static inline uint32_t plain_reach(struct plain *plain, enum flow direction, uint32_t node) {
    const uint32_t search = ++plain->searches;
    uint32_t found = 0;
    plain->seen_in[plain->queue[found++] = node] = search;
    for (uint32_t done = 0; done < found; done++) {
        const struct plain_row row = plain->rows[direction][plain->queue[done]];
        for (uint32_t i = 0; i < row.count; i++)
            if (plain->seen_in[row.nodes[i]] != search)
                plain->seen_in[plain->queue[found++] = row.nodes[i]] = search;
    }
    return found;
}

static inline double plain_score(struct plain *plain, enum flow direction, uint32_t node) {
    const bool weighs = plain->rule == RULE_SENSITIVITY || plain->rule == RULE_HYBRID;
    const bool searches = plain->rule == RULE_STRUCTURE || plain->rule == RULE_HYBRID;
    return (weighs ? plain->sensitivity[node] : 1) *
           (searches ? plain_reach(plain, direction, node) : 1);
}

static inline uint32_t plain_winner(struct plain *plain, enum flow direction, size_t choices) {
    uint32_t winner = 0;
    double lowest = 0;
    for (size_t i = 0; i < choices; i++) {
        const uint32_t node = (uint32_t)random_below(&plain->random, plain->nodes);
        const double score = plain_score(plain, direction, node);
        if (i == 0 || score < lowest) {
            winner = node;
            lowest = score;
        }
    }
    return winner;
}

static inline struct link plain_choose(struct plain *plain, size_t choices) {
    struct link link;
    do {
        link.source = plain_winner(plain, UPSTREAM, choices);
        link.target = plain_winner(plain, DOWNSTREAM, choices);
    } while (!plain_is_new(plain, link));
    return link;
}
