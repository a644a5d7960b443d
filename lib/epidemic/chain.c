#include "epidemic/chain.h"

#include "num/large.h"

#include <math.h>

/* The queue's entries are a contact's time, its arc and its source's case. */
struct chain {
    const struct weighted_graph *network;
    const struct disease *disease;
    struct course *course;
    struct heap *contacts;
    double *susceptible_from; /* of each node; 0 between runs */
    double until;
    uint64_t spare; /* the next draw for what a node's or arc's own cannot serve */
};

/* Queues an arc's next contact with a susceptible node, if it is before `end`. */
static inline bool schedule(const struct chain *chain, uint32_t arc, uint32_t source, double start,
                            double end, uint64_t draw) {
    const double susceptible = chain->susceptible_from[chain->network->graph.neighbors[arc]];
    const double rate = chain->disease->rate * weight_at(chain->network->weights, arc);
    const double uniform = disease_draw(chain->disease->key, draw);
    start = susceptible > start ? susceptible : start;
    /* As -log(u) >= 1 - u, most arcs that stay closed need no logarithm. */
    if (!(1 - uniform < (end - start) * rate))
        return true;
    const double time = start - log(uniform) / rate;
    return time >= end || heap_push(chain->contacts, (struct heap_entry){time, arc, source});
}

static double period(const struct chain *chain, double mean, uint64_t draw) {
    return mean > 0 ? -mean * log(disease_draw(chain->disease->key, draw)) : 0;
}

static bool infect(struct chain *chain, uint32_t node, uint32_t infector, double time) {
    const struct disease *disease = chain->disease;
    const struct graph *graph = &chain->network->graph;
    struct course *course = chain->course;
    if (!course_reserve(course, course->count + 1))
        return false;
    const bool again = chain->susceptible_from[node] > 0;
    const double onset = time + period(chain, disease->latent,
                                       again ? chain->spare++ : 2 * (uint64_t)node + DRAW_LATENT);
    const double recovery =
        onset + period(chain, 1 / disease->gamma,
                       again ? chain->spare++ : 2 * (uint64_t)node + DRAW_INFECTIOUS);
    chain->susceptible_from[node] =
        disease->waning > 0 ? recovery + period(chain, 1 / disease->waning, chain->spare++)
                            : INFINITY;
    const double times[STAGES] = {time, onset, recovery, chain->susceptible_from[node]};
    const uint32_t index = (uint32_t)course->count++;
    for (size_t stage = 0; stage < STAGES; stage++)
        course->times[stage][index] = times[stage] <= chain->until ? times[stage] : INFINITY;
    course->nodes[index] = node;
    course->infectors[index] = infector;
    const double end = fmin(recovery, chain->until);
    const uint64_t draws = again ? chain->spare - 2 * (uint64_t)graph->starts[node] : 0;
    chain->spare += 2 * (uint64_t)graph_degree(graph, node);
    for (uint32_t arc = graph->starts[node], last = graph->starts[node + 1]; arc < last; arc++)
        if (!schedule(chain, arc, index, onset, end, draws + 2 * (uint64_t)arc))
            return false;
    return true;
}

enum status chain_follow(struct outbreak *outbreak, const struct weighted_graph *network,
                         const struct disease *disease, double until, size_t most) {
    if (!outbreak->susceptible_from)
        outbreak->susceptible_from = large_calloc(outbreak->room, sizeof(double));
    struct course *course = &outbreak->course;
    struct chain chain = {
        network, disease,   course, &outbreak->contacts, outbreak->susceptible_from,
        until,   DRAW_SPARE};
    if (!chain.susceptible_from)
        return STATUS_NO_MEMORY;
    course->count = chain.contacts->count = 0;
    for (size_t i = 0; i < outbreak->immune; i++)
        chain.susceptible_from[outbreak->nodes[i]] = INFINITY;
    bool ready = true;
    for (size_t i = 0; ready && i < outbreak->size && i < most; i++)
        ready = infect(&chain, outbreak->nodes[outbreak->immune + i], NO_NODE, 0);
    while (ready && chain.contacts->count > 0 && course->count < most) {
        const struct heap_entry contact = heap_pop(chain.contacts);
        const uint32_t target = network->graph.neighbors[contact.item];
        if (contact.key >= chain.susceptible_from[target])
            ready = infect(&chain, target, course->nodes[contact.note], contact.key);
        if (ready && disease->waning > 0)
            ready =
                schedule(&chain, contact.item, contact.note, contact.key,
                         fmin(course->times[STAGE_RECOVERED][contact.note], until), chain.spare++);
    }
    for (size_t i = 0; i < outbreak->immune; i++)
        chain.susceptible_from[outbreak->nodes[i]] = 0;
    for (size_t i = 0; i < course->count; i++)
        chain.susceptible_from[course->nodes[i]] = 0;
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
