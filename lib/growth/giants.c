#include "growth/giants.h"

#include "growth/pivot.h"
#include "growth/strong.h"

#include <stdlib.h>

enum { AHEAD = 16 };

/* Replays the links with the pivot in the giant. `marks`, if not NULL, is as for giants_members. */
static enum status follow(const struct edges *edges, const size_t *ends, size_t checkpoints,
                          struct giants *giants, uint8_t *marks) {
    if (edges->nodes == 0 || checkpoints == 0)
        return STATUS_OK;
    const size_t total = ends[checkpoints - 1];
    struct giant_core *cores = malloc(checkpoints * sizeof *cores);
    struct link_lists lists = {0};
    struct pivot pivot = {0};
    enum status status = cores ? strong_trace(edges, ends, checkpoints, cores) : STATUS_NO_MEMORY;
    if (!link_lists_create(&lists, edges->nodes, total) || !pivot_create(&pivot, edges->nodes))
        status = STATUS_NO_MEMORY;
    for (size_t k = 0, added = 0; k < checkpoints && status == STATUS_OK; k++) {
        for (; added < ends[k]; added++) {
            if (added + AHEAD < total) {
                link_lists_prefetch(&lists, DOWNSTREAM, edges->source[added + AHEAD]);
                link_lists_prefetch(&lists, UPSTREAM, edges->target[added + AHEAD]);
            }
            link_lists_add(&lists, link_at(edges, added));
            pivot_follow(&pivot, &lists, link_at(edges, added));
        }
        pivot_move(&pivot, &lists, cores[k].node);
        const uint32_t in = pivot.size[UPSTREAM];
        const uint32_t out = pivot.size[DOWNSTREAM];
        giants[k] = (struct giants){{cores[k].size, in, out, in + out - cores[k].size}};
    }
    for (uint32_t node = 0; marks && status == STATUS_OK && node < edges->nodes; node++)
        marks[node] = (uint8_t)(pivot.reaches[DOWNSTREAM][node] << DOWNSTREAM |
                                pivot.reaches[UPSTREAM][node] << UPSTREAM);
    pivot_free(&pivot);
    link_lists_free(&lists);
    free(cores);
    return status;
}

/* The same on the damaged nodes, numbered afresh, and the links among them. */
static enum status follow_damaged(const struct history *history, const size_t *ends,
                                  size_t checkpoints, struct giants *giants, uint8_t *marks) {
    const bool *damaged = history->damaged;
    struct edges part;
    uint32_t *numbers = malloc(((size_t)history->edges.nodes + 1) * sizeof *numbers);
    size_t *part_ends = malloc((checkpoints + 1) * sizeof *part_ends);
    enum status status = STATUS_NO_MEMORY;
    if (edges_create(0, history->edges.count, &part) == STATUS_OK && numbers && part_ends) {
        for (uint32_t node = 0; node < history->edges.nodes; node++) {
            numbers[node] = part.nodes;
            part.nodes += damaged[node];
        }
        for (size_t k = 0, i = 0; k < checkpoints; k++) {
            for (; i < ends[k]; i++) {
                const struct link link = link_at(&history->edges, i);
                if (damaged[link.source] & damaged[link.target])
                    edges_add(&part, numbers[link.source], numbers[link.target]);
            }
            part_ends[k] = part.count;
        }
        status = follow(&part, part_ends, checkpoints, giants, marks);
        for (uint32_t node = history->edges.nodes; marks && status == STATUS_OK && node-- > 0;)
            marks[node] = damaged[node] ? marks[numbers[node]] : 0;
    }
    edges_free(&part);
    free(numbers);
    free(part_ends);
    return status;
}

enum status giants_trace(const struct history *history, bool damaged, const size_t *ends,
                         size_t checkpoints, struct giants *giants) {
    return damaged ? follow_damaged(history, ends, checkpoints, giants, NULL)
                   : follow(&history->edges, ends, checkpoints, giants, NULL);
}

enum status giants_members(const struct history *history, bool damaged, uint8_t *marks) {
    struct giants giants;
    return damaged ? follow_damaged(history, &history->edges.count, 1, &giants, marks)
                   : follow(&history->edges, &history->edges.count, 1, &giants, marks);
}
