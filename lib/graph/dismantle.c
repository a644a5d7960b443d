#include "graph/dismantle.h"

#include "graph/anneal.h"
#include "num/heap.h"
#include "num/large.h"

#include <math.h>
#include <string.h>

struct search {
    struct remnant remnant;
    struct random random;
    uint32_t cap, intact; /* the largest component that may stay, and that at the start */
    uint32_t *work;       /* a number for each node */
};

static double size_of(const struct graph *graph) {
    return (double)(graph->nodes + graph_arcs(graph));
}

static bool removal_create(struct removal *removal, size_t room) {
    *removal = (struct removal){0, large_calloc(room, sizeof(uint32_t)),
                                large_calloc(room, sizeof(uint32_t))};
    return removal->nodes && removal->giants;
}

void removal_free(struct removal *removal) {
    free(removal->nodes);
    free(removal->giants);
}

/* Peels nodes with under two neighbours left, and failing that cuts one with the most. `order` gets
 * the peeled nodes and then the cut ones in reverse. A node that has gone has under 2 in `degrees`.
 */
static bool peel_and_cut(const struct graph *graph, uint32_t *degrees, uint32_t *order) {
    struct heap queue = {0};
    size_t peeled = 0;
    bool ready = true;
    for (uint32_t node = 0; ready && node < graph->nodes; node++)
        if ((degrees[node] = graph_degree(graph, node)) < 2)
            order[peeled++] = node;
        else
            ready = heap_push(&queue, (struct heap_entry){-(double)degrees[node], node, 0});
    for (size_t done = 0, cut = graph->nodes; ready && done < cut;) {
        uint32_t node;
        if (done < peeled) {
            node = order[done++];
        } else {
            const struct heap_entry first = heap_pop(&queue);
            node = first.item;
            if (degrees[node] < -first.key) {
                if (degrees[node] >= 2)
                    heap_push(&queue, (struct heap_entry){-(double)degrees[node], node, 0});
                continue;
            }
            degrees[order[--cut] = node] = 0;
        }
        for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
            if (degrees[graph->neighbors[arc]] >= 2 && --degrees[graph->neighbors[arc]] < 2)
                order[peeled++] = graph->neighbors[arc];
    }
    free(queue.entries);
    return ready;
}

/* The shortest prefix that meets a cap, of a removal that meets it. */
static size_t prefix_for(const struct search *search, const struct removal *removal, uint32_t cap) {
    size_t count = 0;
    for (uint32_t giant = search->intact; giant > cap; count++)
        giant = removal->giants[count];
    return count;
}

static uint64_t area_of(const struct search *search, const struct removal *removal) {
    uint64_t area = 0;
    for (size_t i = prefix_for(search, removal, search->cap); i-- > 0;)
        area += removal->giants[i];
    return area;
}

/* These two put back nodes[first .. end - 1], which are the last that are out, and fill in their
 * giants: in the order that they have, or in the best. */
static void retrace(struct search *search, struct removal *removal, size_t first, size_t end) {
    for (size_t i = end; i-- > first;) {
        removal->giants[i] = search->remnant.giant;
        remnant_add(&search->remnant, removal->nodes[i]);
    }
}

static enum status reorder(struct search *search, struct removal *removal, size_t first,
                           size_t end) {
    return putback(&search->remnant, 1, HARM_SIZE, removal->nodes + first, end - first, 0,
                   removal->giants + first);
}

static enum status find_small_set(struct search *search, struct removal *best) {
    struct remnant *remnant = &search->remnant;
    const struct graph *graph = remnant->graph;
    if (!peel_and_cut(graph, search->work, best->nodes))
        return STATUS_NO_MEMORY;
    remnant_reset(remnant, best->nodes, graph->nodes);
    for (size_t i = 0; i < graph->nodes; i++)
        if (remnant_harm(remnant, best->nodes[i], HARM_SIZE) <= search->cap)
            remnant_add(remnant, best->nodes[i]);
        else
            best->nodes[best->count++] = best->nodes[i];

    const double sweeps = fmin(DISMANTLE_MOST_SWEEPS, ceil(DISMANTLE_SWEEP_WORK / size_of(graph)));
    const struct annealing plan = {search->cap, 0, (size_t)sweeps,
                                   sweeps < DISMANTLE_HOT_SWEEPS ? DISMANTLE_COOL : DISMANTLE_HOT,
                                   0};
    best->count = anneal(remnant, plan, &search->random, best->nodes, best->count, search->work);
    remnant_reset(remnant, best->nodes, best->count);
    const enum status status = reorder(search, best, 0, best->count);
    search->intact = remnant->giant;
    if (status == STATUS_OK)
        best->count = prefix_for(search, best, search->cap);
    return status;
}

static void keep_better(const struct search *search, const struct removal *trial,
                        struct removal *best) {
    if (area_of(search, trial) >= area_of(search, best))
        return;
    best->count = prefix_for(search, trial, search->cap);
    memcpy(best->nodes, trial->nodes, best->count * sizeof *best->nodes);
    memcpy(best->giants, trial->giants, best->count * sizeof *best->giants);
}

/* Anneals a prefix of the best order, and lets the rest of that order follow it. */
static enum status try_prefix(struct search *search, struct removal *best, struct removal *trial) {
    struct remnant *remnant = &search->remnant;
    const double draw = random_uniform(&search->random);
    const uint32_t cap = search->cap + (uint32_t)((search->intact - search->cap) * draw * draw);
    const size_t prefix = prefix_for(search, best, cap);
    const size_t frozen =
        random_below(&search->random, 2) ? random_below(&search->random, prefix) : 0;
    const struct annealing plan = {cap, frozen, DISMANTLE_TRIAL_SWEEPS, DISMANTLE_TRIAL_TEMPERATURE,
                                   prefix / 20 + 2};
    memcpy(trial->nodes, best->nodes, prefix * sizeof *best->nodes);
    const size_t head = anneal(remnant, plan, &search->random, trial->nodes, prefix, search->work);

    uint32_t *in_head = memset(search->work, 0, remnant->graph->nodes * sizeof *search->work);
    for (size_t i = 0; i < head; i++)
        in_head[trial->nodes[i]] = true;
    trial->count = head;
    for (size_t i = 0; i < best->count; i++)
        if (!in_head[best->nodes[i]])
            trial->nodes[trial->count++] = best->nodes[i];

    remnant_reset(remnant, trial->nodes, trial->count);
    retrace(search, trial, head, trial->count);
    if (reorder(search, trial, frozen, head) != STATUS_OK)
        return STATUS_NO_MEMORY;
    retrace(search, trial, 0, frozen);
    keep_better(search, trial, best);
    remnant_reset(remnant, trial->nodes, trial->count);
    if (reorder(search, trial, head, trial->count) != STATUS_OK)
        return STATUS_NO_MEMORY;
    keep_better(search, trial, best);
    return STATUS_OK;
}

static enum status search_once(const struct graph *graph, int trials, struct search *search,
                               struct removal *best) {
    struct removal trial = {0};
    search->work = large_calloc(graph->nodes, sizeof *search->work);
    enum status status = remnant_create(graph, 2 * (size_t)graph->nodes, &search->remnant);
    if (!removal_create(best, graph->nodes) || !removal_create(&trial, graph->nodes) ||
        !search->work)
        status = STATUS_NO_MEMORY;
    if (status == STATUS_OK)
        status = find_small_set(search, best);
    for (int i = 0; i < trials && status == STATUS_OK && best->count > 0; i++)
        status = try_prefix(search, best, &trial);
    remnant_free(&search->remnant);
    removal_free(&trial);
    free(search->work);
    return status;
}

enum status dismantle(const struct graph *graph, uint32_t cap, enum objective objective,
                      uint64_t seed, struct removal *removal) {
    const double affordable =
        objective == OBJECTIVE_AREA ? DISMANTLE_TRIAL_WORK / size_of(graph) : 0;
    const int trials = (int)fmin(DISMANTLE_MOST_TRIALS, ceil(affordable));
    const int count =
        (int)fmax(1, fmin(DISMANTLE_MOST_SEARCHES, affordable / DISMANTLE_MOST_TRIALS));
    struct search searches[DISMANTLE_MOST_SEARCHES];
    struct removal results[DISMANTLE_MOST_SEARCHES] = {0};
    bool ready = true;
#pragma omp parallel for reduction(&& : ready) if (count > 1)
    for (int i = 0; i < count; i++) {
        searches[i] = (struct search){.random = random_stream(seed, "dismantle", "", (uint64_t)i),
                                      .cap = cap};
        ready = search_once(graph, trials, &searches[i], &results[i]) == STATUS_OK && ready;
    }
    for (int i = 1; i < count; i++) {
        if (ready)
            keep_better(searches, &results[i], results);
        removal_free(&results[i]);
    }
    *removal = results[0];
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
