#include "growth/measures.h"

#include "growth/degrees.h"
#include "growth/hub.h"
#include "growth/strong.h"

#include <stdlib.h>
#include <string.h>

enum { FETCH_AHEAD = 16 };

/* Replays the links with the hub in the giant. `marks`, if not NULL, is as for measures_members. */
static enum status follow(const struct history *history, const size_t *ends, size_t checkpoints,
                          bool correlations, struct measures *measures, uint8_t *marks) {
    if (history->edges.nodes == 0 || checkpoints == 0)
        return STATUS_OK;
    const size_t total = ends[checkpoints - 1];
    const struct edges *edges = &history->edges;
    struct giant_core *cores = malloc(checkpoints * sizeof *cores);
    struct link_lists lists = {0};
    struct hub hub = {0};
    struct degrees degrees = {0};
    enum status status = cores ? strong_trace(edges, ends, checkpoints, cores) : STATUS_NO_MEMORY;
    if (!link_lists_create(&lists, history->edges.nodes, total) ||
        !hub_create(&hub, history->edges.nodes) || !degrees_create(&degrees, history))
        status = STATUS_NO_MEMORY;
    for (size_t k = 0, added = 0; k < checkpoints && status == STATUS_OK; k++) {
        struct measures *now = &measures[k];
        if (correlations) {
            degrees_advance(&degrees, &lists, ends[k]);
            now->active = degrees.active;
            now->assortativity = degrees_assortativity(&degrees);
            now->degree_sensitivity = degrees_with_sensitivity(&degrees);
        }
        for (; added < ends[k]; added++) {
            if (added + FETCH_AHEAD < total) {
                link_lists_prefetch(&lists, DOWNSTREAM, edges->source[added + FETCH_AHEAD]);
                link_lists_prefetch(&lists, UPSTREAM, edges->target[added + FETCH_AHEAD]);
            }
            link_lists_add(&lists, link_at(edges, added));
            hub_follow(&hub, &lists, link_at(edges, added));
        }
        hub_move(&hub, &lists, cores[k].node);
        now->giants[GIANT_STRONG] = cores[k].size;
        now->giants[GIANT_IN] = hub.size[UPSTREAM];
        now->giants[GIANT_OUT] = hub.size[DOWNSTREAM];
        now->giants[GIANT_BOW_TIE] = hub.size[UPSTREAM] + hub.size[DOWNSTREAM] - cores[k].size;
    }
    for (uint32_t node = 0; marks && status == STATUS_OK && node < edges->nodes; node++)
        marks[node] = (uint8_t)(hub.reaches[DOWNSTREAM][node] << DOWNSTREAM |
                                hub.reaches[UPSTREAM][node] << UPSTREAM);
    degrees_free(&degrees);
    hub_free(&hub);
    link_lists_free(&lists);
    free(cores);
    return status;
}

/* The same on the damaged nodes, numbered afresh, and the links among them. */
static enum status follow_damaged(const struct history *history, const size_t *ends,
                                  size_t checkpoints, struct measures *measures, uint8_t *marks) {
    const bool *damaged = history->damaged;
    struct history part = {0};
    uint32_t *numbers = malloc(((size_t)history->edges.nodes + 1) * sizeof *numbers);
    size_t *part_ends = malloc((checkpoints + 1) * sizeof *part_ends);
    struct measures *part_measures = calloc(checkpoints + 1, sizeof *part_measures);
    enum status status = STATUS_NO_MEMORY;
    if (edges_create(0, history->edges.count, &part.edges) == STATUS_OK && numbers && part_ends &&
        part_measures) {
        for (uint32_t node = 0; node < history->edges.nodes; node++) {
            numbers[node] = part.edges.nodes;
            part.edges.nodes += damaged[node];
        }
        for (size_t k = 0, i = 0; k < checkpoints; k++) {
            for (; i < ends[k]; i++) {
                const struct link link = link_at(&history->edges, i);
                if (damaged[link.source] & damaged[link.target])
                    edges_add(&part.edges, numbers[link.source], numbers[link.target]);
            }
            part_ends[k] = part.edges.count;
        }
        status = follow(&part, part_ends, checkpoints, false, part_measures, marks);
        for (size_t k = 0; k < checkpoints; k++)
            memcpy(measures[k].damaged, part_measures[k].giants, sizeof measures[k].damaged);
        for (uint32_t node = history->edges.nodes; marks && status == STATUS_OK && node-- > 0;)
            marks[node] = damaged[node] ? marks[numbers[node]] : 0;
    }
    history_free(&part);
    free(numbers);
    free(part_ends);
    free(part_measures);
    return status;
}

enum status measures_trace(const struct history *history, const size_t *ends, size_t checkpoints,
                           bool correlations, struct measures *measures) {
    const enum status status = follow(history, ends, checkpoints, correlations, measures, NULL);
    if (status != STATUS_OK || !history->damaged)
        return status;
    return follow_damaged(history, ends, checkpoints, measures, NULL);
}

enum status measures_members(const struct history *history, bool damaged, uint8_t *marks) {
    struct measures measures = {0};
    return damaged ? follow_damaged(history, &history->edges.count, 1, &measures, marks)
                   : follow(history, &history->edges.count, 1, false, &measures, marks);
}
