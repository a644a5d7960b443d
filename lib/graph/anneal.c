#include "graph/anneal.h"

#include <math.h>
#include <string.h>

enum { MOST_EVICTED = 32 }; /* more have no chance worth drawing for */

struct sweep {
    struct remnant *remnant;
    uint32_t cap, next_label;
    uint32_t *out;
    size_t count;
    double chances[MOST_EVICTED + 1]; /* of a move, by the nodes that it evicts */
};

/* Hangs every node straight under a label beyond the nodes, so that any one can be taken out. */
static void label_clusters(struct sweep *sweep) {
    int32_t *links = sweep->remnant->links;
    const uint32_t nodes = sweep->remnant->graph->nodes;
    remnant_reset(sweep->remnant, sweep->out, sweep->count);
    sweep->next_label = nodes;
    for (uint32_t node = 0; node < nodes; node++) {
        if (node + REMNANT_AHEAD < nodes)
            clusters_prefetch_parent(links, node + REMNANT_AHEAD);
        if (links[node] == NODE_OUT)
            continue;
        uint32_t root = clusters_root(links, node);
        if (root < nodes) {
            links[sweep->next_label] = links[root];
            links[root] = (int32_t)sweep->next_label;
            root = sweep->next_label++;
        }
        links[node] = (int32_t)root;
    }
}

/* Goes once round the clusters from one with many of the node's neighbours, and keeps each that
 * still fits by zeroing its neighbours. Returns the neighbours in the others. */
static uint32_t choose_clusters(struct border *borders, size_t count, uint32_t cap,
                                struct random *random) {
    if (count == 0)
        return 0;
    const size_t one = random_below(random, count);
    const size_t other = random_below(random, count);
    size_t place = borders[one].neighbors >= borders[other].neighbors ? one : other;
    uint32_t size = 1;
    uint32_t evicted = 0;
    for (size_t i = 0; i < count; i++, place = place + 1 < count ? place + 1 : 0) {
        const uint32_t fits = -(uint32_t)(size + borders[place].size <= cap);
        size += borders[place].size & fits;
        evicted += borders[place].neighbors &= ~fits;
    }
    return evicted;
}

static void move(struct sweep *sweep, size_t place, struct random *random) {
    const struct graph *graph = sweep->remnant->graph;
    int32_t *links = sweep->remnant->links;
    struct border *borders = sweep->remnant->borders;
    const uint32_t node = sweep->out[place];
    const size_t count = remnant_borders(sweep->remnant, node);
    uint32_t evicted = choose_clusters(borders, count, sweep->cap, random);
    if (evicted > MOST_EVICTED || random_uniform(random) >= sweep->chances[evicted])
        return;
    sweep->out[place] = sweep->out[--sweep->count];
    uint32_t root = NO_NODE;
    for (size_t i = 0; i < count; i++)
        if (borders[i].neighbors == 0)
            root = root == NO_NODE ? borders[i].root : clusters_merge(links, root, borders[i].root);
    if (root == NO_NODE)
        links[root = sweep->next_label++] = 0;
    links[root]--;
    for (const uint32_t *neighbor = &graph->neighbors[graph->starts[node]]; evicted > 0;
         neighbor++) {
        const uint32_t other =
            links[*neighbor] == NODE_OUT ? root : clusters_root(links, *neighbor);
        if (other == root)
            continue;
        links[other]++;
        links[*neighbor] = NODE_OUT;
        sweep->out[sweep->count++] = *neighbor;
        evicted--;
    }
    links[node] = (int32_t)root;
}

/* Picks a few places at once, so that their waits for memory overlap. Returns their nodes' degrees,
 * and one for each. */
static size_t move_some(struct sweep *sweep, size_t frozen, struct random *random) {
    const struct graph *graph = sweep->remnant->graph;
    const size_t loose = sweep->count - frozen;
    const size_t count = loose < REMNANT_AHEAD ? loose : REMNANT_AHEAD;
    size_t places[REMNANT_AHEAD];
    uint32_t nodes[REMNANT_AHEAD];
    for (size_t i = 0; i < count; i++)
        nodes[i] = sweep->out[places[i] = frozen + random_below(random, loose)];
    remnant_prefetch(sweep->remnant, nodes, count);
    size_t effort = count;
    for (size_t i = 0; i < count; i++)
        if (places[i] < sweep->count && sweep->next_label < 3 * graph->nodes) {
            effort += graph_degree(graph, sweep->out[places[i]]);
            move(sweep, places[i], random);
        }
    return effort;
}

size_t anneal(struct remnant *remnant, struct annealing plan, struct random *random, uint32_t *set,
              size_t count, uint32_t *work) {
    const struct graph *graph = remnant->graph;
    struct sweep sweep = {remnant, plan.cap, .out = memcpy(work, set, count * sizeof *set),
                          .count = count};
    size_t most = count + plan.leeway;
    for (size_t i = 0; i < plan.sweeps; i++) {
        const double temperature = plan.temperature + (ANNEAL_LAST_TEMPERATURE - plan.temperature) *
                                                          (double)i /
                                                          fmax(1, (double)plan.sweeps - 1);
        for (int evicted = 0; evicted <= MOST_EVICTED; evicted++)
            sweep.chances[evicted] = exp((1 - evicted) / temperature);
        label_clusters(&sweep);
        /* The moves cost about as much as the labels did. */
        for (size_t effort = 0;
             2 * effort < graph->nodes + graph_arcs(graph) && sweep.count > plan.frozen;)
            effort += move_some(&sweep, plan.frozen, random);
        if (sweep.count <= most)
            memcpy(set, sweep.out, (most = count = sweep.count) * sizeof *set);
    }
    return count;
}
