#include "epidemic/sentinels.h"

#include "epidemic/chain.h"
#include "num/large.h"

#include <math.h>
#include <string.h>

/* Case i of run r is sighting r * SENTINELS_RECORDED + i. */
struct sightings {
    uint32_t *nodes;  /* of each */
    uint32_t *costs;  /* of each run, with the sentinels so far */
    uint32_t *starts; /* node v has by_node[starts[v]] .. by_node[starts[v + 1] - 1] */
    uint32_t *by_node;
};

size_t sentinels_usual_runs(uint32_t nodes) {
    return (size_t)fmax(2e4, fmin(5e5, 20.0 * nodes));
}

static bool simulate(const struct weighted_graph *network, const struct disease *diseases,
                     size_t count, const struct sightings *seen) {
    const uint32_t nodes = network->graph.nodes;
    bool ready = true;
#pragma omp parallel reduction(&& : ready)
    {
        struct outbreak outbreak = {0};
#pragma omp for schedule(dynamic, 256)
        for (size_t run = 0; run < count; run++) {
            if (!(ready = ready && outbreak_begin(&outbreak, nodes) == STATUS_OK))
                continue;
            /* Every node starts equally many runs, as far as that goes. */
            const size_t first = run < count / nodes * nodes ? run : hash_mix(diseases[run].key);
            outbreak_assign(&outbreak, (uint32_t)(first % nodes), ROLE_FIRST_CASE);
            ready = chain_follow(&outbreak, network, &diseases[run], INFINITY,
                                 SENTINELS_RECORDED) == STATUS_OK;
            seen->costs[run] = (uint32_t)outbreak.course.count;
            if (ready)
                memcpy(seen->nodes + run * SENTINELS_RECORDED, outbreak.course.nodes,
                       outbreak.course.count * sizeof *seen->nodes);
        }
        outbreak_free(&outbreak);
    }
    return ready;
}

static bool sort_by_node(struct sightings *seen, size_t count, uint32_t nodes) {
    for (size_t run = 0; run < count; run++)
        for (size_t i = 0; i < seen->costs[run]; i++)
            seen->starts[seen->nodes[run * SENTINELS_RECORDED + i] + 2]++;
    for (size_t node = 0; node < nodes; node++)
        seen->starts[node + 2] += seen->starts[node + 1];
    seen->by_node = large_calloc(seen->starts[nodes + 1], sizeof *seen->by_node);
    for (size_t run = 0; run < count && seen->by_node; run++)
        for (size_t i = run * SENTINELS_RECORDED, end = i + seen->costs[run]; i < end; i++)
            seen->by_node[seen->starts[seen->nodes[i] + 1]++] = (uint32_t)i;
    return seen->by_node;
}

/* The cases that watching a node would save. With `watch` it does so. */
static double saving(const struct sightings *seen, uint32_t node, bool watch) {
    uint64_t sum = 0;
    for (size_t k = seen->starts[node]; k < seen->starts[node + 1]; k++) {
        uint32_t *cost = &seen->costs[seen->by_node[k] / SENTINELS_RECORDED];
        const uint32_t before = seen->by_node[k] % SENTINELS_RECORDED;
        const uint32_t saved = *cost > before ? *cost - before : 0;
        sum += saved;
        if (watch)
            *cost -= saved;
    }
    return (double)sum;
}

enum status sentinels_choose(const struct weighted_graph *network, const struct disease *diseases,
                             size_t count, size_t budget, uint32_t *chosen) {
    const uint32_t nodes = network->graph.nodes;
    struct sightings seen = {large_calloc(count * SENTINELS_RECORDED, sizeof(uint32_t)),
                             large_calloc(count, sizeof(uint32_t)),
                             large_calloc((size_t)nodes + 2, sizeof(uint32_t)), NULL};
    struct heap queue = {0};
    bool ready = seen.nodes && seen.costs && seen.starts &&
                 simulate(network, diseases, count, &seen) && sort_by_node(&seen, count, nodes);
    for (uint32_t node = 0; ready && node < nodes; node++)
        ready = heap_push(&queue, (struct heap_entry){-saving(&seen, node, false), node, 0});
    /* An entry's note is the number of sentinels that there were when it was counted. */
    for (uint32_t taken = 0; ready && taken < budget && queue.count > 0;) {
        const struct heap_entry first = heap_pop(&queue);
        const double saved = saving(&seen, first.item, first.note == taken);
        if (first.note == taken)
            chosen[taken++] = first.item;
        else
            heap_push(&queue, (struct heap_entry){-saved, first.item, taken});
    }
    free(queue.entries);
    free(seen.nodes);
    free(seen.costs);
    free(seen.starts);
    free(seen.by_node);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
