#include "epidemic/outbreak.h"

#include "num/simd.h"

#include <stdlib.h>

enum { CHUNK = 512, LOOK_AHEAD = 16, SAMPLES = 12 };

/* A node that is infected at this time, unless something reaches it sooner. */
struct arrival {
    double time;
    uint32_t node;
};

/* Arcs out of infected nodes, whose delays are still to be found. */
struct contacts {
    size_t count;
    double draws[CHUNK], starts[CHUNK], periods[CHUNK];
    double weights[CHUNK];
    bool weighted;
    uint32_t targets[CHUNK];
};

VECTORIZED static void take_logarithms(double *values, size_t count) {
    const size_t padded = simd_padded(count);
    for (size_t i = count; i < padded; i++)
        values[i] = 1;
#pragma omp simd
    for (size_t i = 0; i < padded; i++)
        values[i] = log(values[i]);
}

static bool reserve(struct arrival **arrivals, size_t *room, size_t count) {
    if (count <= *room)
        return true;
    struct arrival *larger = reallocarray(*arrivals, 2 * count, sizeof *larger);
    if (larger) {
        *arrivals = larger;
        *room = 2 * count;
    }
    return larger;
}

bool course_reserve(struct course *course, size_t count) {
    if (count <= course->room)
        return true;
    const size_t room = simd_padded(count > 2 * course->room ? count : 2 * course->room);
    for (size_t stage = 0; stage < STAGES; stage++) {
        double *times = reallocarray(course->times[stage], room, sizeof *times);
        if (!times)
            return false;
        course->times[stage] = times;
    }
    uint32_t **const lists[] = {&course->nodes, &course->infectors};
    for (size_t i = 0; i < 2; i++) {
        uint32_t *nodes = reallocarray(*lists[i], room, sizeof *nodes);
        if (!nodes)
            return false;
        *lists[i] = nodes;
    }
    course->room = room;
    return true;
}

void outbreak_free(struct outbreak *outbreak) {
    free(outbreak->nodes);
    free(outbreak->infection);
    for (size_t stage = 0; stage < STAGES; stage++)
        free(outbreak->course.times[stage]);
    free(outbreak->course.nodes);
    free(outbreak->course.infectors);
    free(outbreak->susceptible_from);
    free(outbreak->contacts.entries);
    free(outbreak->pending);
    free(outbreak->batch);
    *outbreak = (struct outbreak){0};
}

enum status outbreak_begin(struct outbreak *outbreak, uint32_t nodes) {
    for (size_t i = 0; i < outbreak->immune + outbreak->size; i++)
        outbreak->infection[outbreak->nodes[i]] = INFINITY;
    outbreak->size = outbreak->immune = 0;
    if (nodes <= outbreak->room)
        return STATUS_OK;
    outbreak_free(outbreak);
    outbreak->nodes = malloc(((size_t)nodes + 1) * sizeof *outbreak->nodes);
    outbreak->infection = malloc(nodes * sizeof *outbreak->infection);
    if (!outbreak->nodes || !outbreak->infection)
        return STATUS_NO_MEMORY;
    outbreak->room = nodes;
    for (size_t node = 0; node < nodes; node++)
        outbreak->infection[node] = INFINITY;
    return STATUS_OK;
}

bool outbreak_assign(struct outbreak *outbreak, uint32_t node, enum role role) {
    if (outbreak->infection[node] != INFINITY)
        return false;
    uint32_t *end = &outbreak->nodes[outbreak->immune + outbreak->size];
    *end = node;
    outbreak->infection[node] = role == ROLE_IMMUNE ? -1 : 0;
    if (role == ROLE_IMMUNE) {
        *end = outbreak->nodes[outbreak->immune];
        outbreak->nodes[outbreak->immune++] = node;
    } else {
        outbreak->size++;
    }
    return true;
}

void outbreak_pick(struct outbreak *outbreak, size_t count, uint32_t nodes, enum role role,
                   struct random *random) {
    while (count > 0)
        count -= outbreak_assign(outbreak, (uint32_t)random_below(random, nodes), role);
}

static void find_periods(uint64_t key, uint64_t draw, double mean, const uint32_t *nodes,
                         size_t count, double *periods) {
    for (size_t i = 0; i < count; i++)
        periods[i] = disease_draw(key, 2 * (uint64_t)nodes[i] + draw);
    take_logarithms(periods, count);
    for (size_t i = 0; i < count; i++)
        periods[i] *= -mean;
}

/* From the nodes' times of infection, when they become infectious and for how long. */
static void find_onsets(const struct disease *disease, const uint32_t *nodes, size_t count,
                        double *times, double *periods) {
    if (disease->latent > 0) {
        find_periods(disease->key, DRAW_LATENT, disease->latent, nodes, count, periods);
        for (size_t i = 0; i < count; i++)
            times[i] += periods[i];
    }
    find_periods(disease->key, DRAW_INFECTIOUS, 1 / disease->gamma, nodes, count, periods);
}

/* Follows the open arcs. Which are open, and which arrive first, cannot be predicted, so each entry
 * is written and the counts move on by 0 or 1. */
static bool transmit(struct outbreak *outbreak, double rate, struct contacts *contacts) {
    if (!reserve(&outbreak->pending, &outbreak->pending_room, outbreak->pending_count + CHUNK))
        return false;
    take_logarithms(contacts->draws, contacts->count);
    for (size_t i = 0; i < contacts->count && contacts->weighted; i++)
        contacts->draws[i] /= contacts->weights[i];
    const double scale = -1 / rate;
    double *infection = outbreak->infection;
    struct arrival *arrivals = outbreak->pending + outbreak->pending_count;
    size_t open = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        const double delay = contacts->draws[i] * scale;
        arrivals[open] = (struct arrival){contacts->starts[i] + delay, contacts->targets[i]};
        open += delay < contacts->periods[i];
    }
    for (size_t i = 0; i < open; i++)
        __builtin_prefetch(&infection[arrivals[i].node], 1);
    uint32_t *reached = outbreak->nodes + outbreak->immune;
    size_t size = outbreak->size;
    size_t first = 0;
    for (size_t i = 0; i < open; i++) {
        const struct arrival arrival = arrivals[i];
        const double known = infection[arrival.node];
        infection[arrival.node] = arrival.time < known ? arrival.time : known;
        reached[size] = arrival.node;
        size += known == INFINITY;
        arrivals[first] = arrival;
        first += arrival.time < known;
    }
    outbreak->size = size;
    outbreak->pending_count += first;
    contacts->count = 0;
    return true;
}

/* Takes the arcs out of at most CHUNK arrivals, but not of those that have been overtaken. */
static bool expand(struct outbreak *outbreak, const struct weighted_graph *network,
                   const struct disease *disease, const struct arrival *arrivals, size_t count) {
    const struct graph *graph = &network->graph;
    uint32_t nodes[CHUNK];
    double times[CHUNK];
    double periods[CHUNK];
    size_t live = 0;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&graph->starts[arrivals[i].node]);
        nodes[live] = arrivals[i].node;
        times[live] = arrivals[i].time;
        live += outbreak->infection[arrivals[i].node] == arrivals[i].time ? 1 : 0;
    }
    if (live == 0)
        return true;
    find_onsets(disease, nodes, live, times, periods);
    struct contacts contacts;
    contacts.weighted = network->weights;
    size_t filled = 0;
    for (size_t i = 0; i < live; i++) {
        if (i + LOOK_AHEAD < live)
            __builtin_prefetch(&graph->neighbors[graph->starts[nodes[i + LOOK_AHEAD]]]);
        for (size_t arc = graph->starts[nodes[i]], end = graph->starts[nodes[i] + 1]; arc < end;
             arc++) {
            contacts.draws[filled] = disease_draw(disease->key, 2 * arc);
            contacts.starts[filled] = times[i];
            contacts.periods[filled] = periods[i];
            contacts.targets[filled] = graph->neighbors[arc];
            if (network->weights)
                contacts.weights[filled] = network->weights[arc];
            if (++filled < CHUNK)
                continue;
            contacts.count = filled;
            filled = 0;
            if (!transmit(outbreak, disease->rate, &contacts))
                return false;
        }
    }
    contacts.count = filled;
    return transmit(outbreak, disease->rate, &contacts);
}

/* Moves the arrivals up to the earliest of a few samples to the batch, and returns their number. So
 * about the same share is taken whatever the rates. The few that are overtaken afterwards are
 * simply expanded again. */
static size_t take_earliest(struct outbreak *outbreak) {
    struct arrival *pending = outbreak->pending;
    const size_t count = outbreak->pending_count;
    double limit = INFINITY;
    for (size_t i = 0; i < SAMPLES; i++) {
        const double time = pending[(2 * i + 1) * count / (2 * (size_t)SAMPLES)].time;
        limit = time < limit ? time : limit;
    }
    /* From the end, so that the last one can fill each gap. */
    size_t left = count;
    for (size_t end = count; end > 0;) {
        const size_t first = end > 64 ? end - 64 : 0;
        uint64_t early = 0;
        for (size_t i = first; i < end; i++)
            early = 2 * early + (pending[i].time <= limit);
        for (; early; early &= early - 1) {
            struct arrival *arrival = &pending[end - 1 - (size_t)__builtin_ctzll(early)];
            outbreak->batch[count - left] = *arrival;
            *arrival = pending[--left];
        }
        end = first;
    }
    outbreak->pending_count = left;
    return count - left;
}

enum status outbreak_spread(struct outbreak *outbreak, const struct weighted_graph *network,
                            const struct disease *disease) {
    const uint32_t *reached = outbreak->nodes + outbreak->immune;
    if (!reserve(&outbreak->pending, &outbreak->pending_room, outbreak->size))
        return STATUS_NO_MEMORY;
    outbreak->pending_count = disease->rate > 0 ? outbreak->size : 0;
    for (size_t i = 0; i < outbreak->pending_count; i++)
        outbreak->pending[i] = (struct arrival){0, reached[i]};
    while (outbreak->pending_count > 0) {
        if (!reserve(&outbreak->batch, &outbreak->batch_room, outbreak->pending_count))
            return STATUS_NO_MEMORY;
        const size_t count = take_earliest(outbreak);
        for (size_t first = 0; first < count; first += CHUNK)
            if (!expand(outbreak, network, disease, outbreak->batch + first,
                        count - first < CHUNK ? count - first : CHUNK))
                return STATUS_NO_MEMORY;
    }
    struct course *course = &outbreak->course;
    if (!course_reserve(course, course->count = outbreak->size))
        return STATUS_NO_MEMORY;
    double *onsets = course->times[STAGE_INFECTIOUS];
    for (size_t i = 0; i < course->count; i++)
        course->times[STAGE_INFECTED][i] = onsets[i] = outbreak->infection[reached[i]];
    find_onsets(disease, reached, course->count, onsets, course->times[STAGE_RECOVERED]);
    for (size_t i = 0; i < course->count; i++)
        course->times[STAGE_RECOVERED][i] += onsets[i];
    return STATUS_OK;
}
