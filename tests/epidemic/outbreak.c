#include "../check.h"
#include "epidemic/chain.h"
#include "epidemic/reproduction.h"
#include "epidemic/surveillance.h"

#include <string.h>

static double log_uniform(struct random *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

/* Half of them have weights, of which some are 0. */
static struct weighted_graph random_network(struct random *random, uint32_t nodes, size_t count,
                                            bool directed) {
    struct edges edges;
    struct weighted_graph network = {0};
    double *values = calloc(count + 1, sizeof *values);
    CHECK(edges_create(nodes, count, &edges) == STATUS_OK);
    for (size_t i = 0; i < count; i++) {
        edges_add(&edges, (uint32_t)random_below(random, i % 4 ? nodes : 1),
                  (uint32_t)random_below(random, nodes));
        values[i] = i % 7 == 6 ? 0 : log_uniform(random, 0.1, 10);
    }
    CHECK(graph_build(&edges, directed ? GRAPH_FORWARD : GRAPH_UNDIRECTED, &network.graph, NULL) ==
          STATUS_OK);
    if (random_below(random, 2))
        CHECK(weights_gather(&network.graph, &edges, values, directed, &network.weights) ==
              STATUS_OK);
    edges_free(&edges);
    free(values);
    return network;
}

/* One infection at a time, in their order. `times` comes with the first cases and the immune. */
static void spread_plainly(const struct weighted_graph *network, const struct disease *disease,
                           double *times) {
    const struct graph *graph = &network->graph;
    bool *done = calloc(graph->nodes, sizeof *done);
    for (;;) {
        uint32_t next = NO_NODE;
        for (uint32_t node = 0; node < graph->nodes; node++)
            if (!done[node] && times[node] >= 0 &&
                times[node] < (next == NO_NODE ? INFINITY : times[next]))
                next = node;
        if (next == NO_NODE)
            break;
        done[next] = true;
        const double latent =
            -log(disease_draw(disease->key, 2 * next + DRAW_LATENT)) * disease->latent;
        const double period = -log(disease_draw(disease->key, 2 * next + 1)) / disease->gamma;
        for (size_t arc = graph->starts[next]; arc < graph->starts[next + 1]; arc++) {
            const double delay = -log(disease_draw(disease->key, 2 * arc)) / disease->rate /
                                 weight_at(network->weights, arc);
            if (delay < period)
                times[graph->neighbors[arc]] =
                    fmin(times[graph->neighbors[arc]], times[next] + latent + delay);
        }
    }
    free(done);
}

static size_t infectious_at(const struct course *course, double time) {
    size_t count = 0;
    for (size_t i = 0; i < course->count; i++)
        count +=
            course->times[STAGE_INFECTIOUS][i] <= time && time < course->times[STAGE_RECOVERED][i];
    return count;
}

static void check_surveillance(const struct course *course) {
    struct peak peak;
    CHECK(surveillance_peak(course, surveillance_duration(course), &peak) == STATUS_OK);
    CHECK(infectious_at(course, peak.time) == peak.infected);
    for (size_t i = 0; i < course->count; i++) {
        const double time = course->times[STAGE_INFECTIOUS][i];
        CHECK(infectious_at(course, time) + (time < peak.time) <= peak.infected);
    }
    uint32_t onsets[20] = {0};
    uint32_t recoveries[20] = {0};
    surveillance_reports(course, STAGE_INFECTIOUS, 0.25, 20, onsets);
    surveillance_reports(course, STAGE_RECOVERED, 0.25, 20, recoveries);
    for (size_t i = 0, infectious = 0; i < 20; i++) {
        infectious = infectious + onsets[i] - recoveries[i];
        CHECK(infectious == infectious_at(course, 0.25 * (double)i));
    }
}

/* The chain has these times of infection, in order, and each case comes from an earlier neighbour.
 */
static void check_chain(const struct graph *graph, const struct course *course,
                        const double *times) {
    for (size_t i = 0; i < course->count; i++) {
        const uint32_t node = course->nodes[i];
        const uint32_t infector = course->infectors[i];
        CHECK_NEAR(course->times[STAGE_INFECTED][i], times[node], 1e-12);
        CHECK(i == 0 || times[course->nodes[i - 1]] <= times[node]);
        CHECK(infector == NO_NODE ? times[node] == 0
                                  : times[infector] < times[node] &&
                                        nodes_find(graph->neighbors + graph->starts[infector],
                                                   graph_degree(graph, infector), node));
    }
}

static void check_reproduction(const struct weighted_graph *network, bool directed, double ratio) {
    double r0;
    double again;
    CHECK(reproduction_number(network, directed, ratio, &r0) == STATUS_OK);
    CHECK(reproduction_number(network, directed, INFINITY, &again) == STATUS_OK);
    if (r0 == 0 || r0 >= again)
        return;
    CHECK(reproduction_ratio(network, directed, r0, &ratio) == STATUS_OK);
    CHECK(reproduction_number(network, directed, ratio, &again) == STATUS_OK);
    CHECK_NEAR(again / r0, 1, 1e-9);
}

static void both_ways_agree_with_single_events(struct random *random, struct outbreak *outbreak) {
    const uint32_t nodes = (uint32_t)log_uniform(random, 1, 1500);
    const bool directed = random_below(random, 2);
    struct weighted_graph network =
        random_network(random, nodes, (size_t)(nodes * log_uniform(random, 0.5, 20)), directed);
    const struct disease disease = {log_uniform(random, 0.05, 50), log_uniform(random, 0.3, 3),
                                    0.7 * (double)random_below(random, 2), 0, random_bits(random)};
    CHECK(outbreak_begin(outbreak, nodes) == STATUS_OK);
    for (uint32_t i = 0; i <= nodes / 20; i++)
        outbreak_assign(outbreak, (uint32_t)random_below(random, nodes),
                        i % 3 ? ROLE_IMMUNE : ROLE_FIRST_CASE);
    double *times = calloc(nodes, sizeof *times);
    memcpy(times, outbreak->infection, nodes * sizeof *times);
    spread_plainly(&network, &disease, times);
    CHECK(chain_follow(outbreak, &network, &disease, INFINITY, nodes + 1) == STATUS_OK);
    check_chain(&network.graph, &outbreak->course, times);
    const size_t followed = outbreak->course.count;

    CHECK(outbreak_spread(outbreak, &network, &disease) == STATUS_OK);
    size_t size = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        CHECK(times[node] == outbreak->infection[node] ||
              fabs(times[node] - outbreak->infection[node]) < 1e-12);
        size += times[node] >= 0 && times[node] < INFINITY;
    }
    CHECK(size == outbreak->course.count && size == followed);
    check_surveillance(&outbreak->course);
    check_reproduction(&network, directed, disease.rate);
    free(times);
    free(network.weights);
    graph_free(&network.graph);
}

/* A state of the whole graph has two bits a node: the last stage that the node reached. */
enum { TINY = 4, STATES = 1 << 2 * TINY, RUNS = 40000 };

static enum stage stage_of(size_t state, size_t node) {
    return state >> 2 * node & 3;
}

static size_t with_stage(size_t state, size_t node, size_t stage) {
    return (state & ~((size_t)3 << 2 * node)) | stage << 2 * node;
}

/* Euler's steps on the master equation. Stages that take no time are skipped. */
static void solve_master_equation(const struct weighted_graph *network,
                                  const struct disease *disease, double until, double *chances) {
    const struct graph *graph = &network->graph;
    const enum stage next[] = {
        STAGE_INFECTIOUS, isinf(disease->waning) ? STAGE_SUSCEPTIBLE : STAGE_RECOVERED,
        STAGE_SUSCEPTIBLE, disease->latent > 0 ? STAGE_INFECTED : STAGE_INFECTIOUS};
    chances[with_stage(STATES - 1, 0, next[STAGE_SUSCEPTIBLE])] = 1;
    for (int step = 0; step < 4000; step++) {
        double before[STATES];
        memcpy(before, chances, sizeof before);
        for (size_t state = 0; state < STATES; state++)
            for (uint32_t node = 0; node < TINY && before[state] > 0; node++) {
                double rates[] = {1 / disease->latent, disease->gamma, disease->waning, 0};
                for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++)
                    if (stage_of(state, graph->neighbors[arc]) == STAGE_INFECTIOUS)
                        rates[STAGE_SUSCEPTIBLE] += disease->rate * network->weights[arc];
                const double flow = before[state] * rates[stage_of(state, node)] * until / 4000;
                chances[state] -= flow;
                chances[with_stage(state, node, next[stage_of(state, node)])] += flow;
            }
    }
}

/* Every state's share at time 2 is within 4.5 standard errors, and two runs, of its chance. */
static void agrees_with_master_equation(struct random *random, struct outbreak *outbreak,
                                        double latent, double waning) {
    const struct edges edges = {TINY, 5, (uint32_t[]){0, 1, 2, 2, 1}, (uint32_t[]){1, 2, 0, 3, 0}};
    struct weighted_graph network;
    CHECK(graph_build(&edges, GRAPH_UNDIRECTED, &network.graph, NULL) == STATUS_OK);
    CHECK(weights_gather(&network.graph, &edges, (double[]){0.5, 3, 0.2, 1, 1}, false,
                         &network.weights) == STATUS_OK);
    CHECK(network.weights[0] == 1.5 && weights_strength(&network.graph, network.weights, 1) == 4.5);
    struct disease disease = {1.2, 0.8, latent, waning, 0};
    double chances[STATES] = {0};
    double counts[STATES] = {0};
    solve_master_equation(&network, &disease, 2, chances);
    for (int run = 0; run < RUNS; run++) {
        disease.key = random_bits(random);
        CHECK(outbreak_begin(outbreak, TINY) == STATUS_OK &&
              outbreak_assign(outbreak, 0, ROLE_FIRST_CASE));
        CHECK(chain_follow(outbreak, &network, &disease, 2, 1000) == STATUS_OK);
        size_t state = STATES - 1;
        for (size_t i = 0; i < outbreak->course.count; i++)
            for (size_t stage = 0; stage < STAGES && outbreak->course.times[stage][i] <= 2; stage++)
                state = with_stage(state, outbreak->course.nodes[i], stage);
        counts[state]++;
    }
    for (size_t state = 0; state < STATES; state++)
        CHECK_NEAR(counts[state], RUNS * chances[state], 4.5 * sqrt(RUNS * chances[state]) + 2);
    free(network.weights);
    graph_free(&network.graph);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    struct outbreak outbreak = {0};
    for (int i = 0; i < 100; i++)
        both_ways_agree_with_single_events(&random, &outbreak);
    const double wanings[] = {0, 1.5, INFINITY};
    for (int i = 0; i < 6; i++)
        agrees_with_master_equation(&random, &outbreak, 0.5 * (i % 2), wanings[i / 2]);
    outbreak_free(&outbreak);
}
