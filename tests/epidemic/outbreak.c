#include "../check.h"
#include "epidemic/surveillance.h"
#include "num/random.h"

static double log_uniform(struct random *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

static struct graph random_graph(struct random *random, uint32_t nodes, size_t count) {
    struct edges edges;
    struct graph graph;
    CHECK(edges_create(nodes, count, &edges) == STATUS_OK);
    for (size_t i = 0; i < count; i++)
        edges_add(&edges, (uint32_t)random_below(random, i % 4 ? nodes : 1),
                  (uint32_t)random_below(random, nodes));
    CHECK(graph_build(&edges, count % 2 ? GRAPH_FORWARD : GRAPH_UNDIRECTED, &graph, NULL) ==
          STATUS_OK);
    edges_free(&edges);
    return graph;
}

/* One infection at a time, in their order. `times` comes with the first cases and the immune. */
static void spread_plainly(const struct graph *graph, const struct disease *disease,
                           double *times) {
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
        const double period = -log(disease_draw(disease->key, 2 * next + 1)) / disease->gamma;
        for (size_t arc = graph->starts[next]; arc < graph->starts[next + 1]; arc++) {
            const double delay = -log(disease_draw(disease->key, 2 * arc)) / disease->rate;
            if (delay < period)
                times[graph->neighbors[arc]] =
                    fmin(times[graph->neighbors[arc]], times[next] + delay);
        }
    }
    free(done);
}

static size_t infected_at(const struct outbreak *outbreak, double time) {
    size_t count = 0;
    for (size_t i = 0; i < outbreak->size; i++)
        count += outbreak_infection(outbreak, i) <= time && time < outbreak->recovery[i];
    return count;
}

static void check_surveillance(const struct outbreak *outbreak) {
    struct peak peak;
    CHECK(surveillance_peak(outbreak, &peak) == STATUS_OK);
    CHECK(infected_at(outbreak, peak.time) == peak.infected);
    for (size_t i = 0; i < outbreak->size; i++) {
        const double time = outbreak_infection(outbreak, i);
        CHECK(infected_at(outbreak, time) + (time < peak.time) <= peak.infected);
    }
    struct report reports[20] = {0};
    surveillance_reports(outbreak, 0.25, 20, reports);
    for (size_t i = 0, infected = 0; i < 20; i++) {
        infected = infected + reports[i].cases - reports[i].recoveries;
        CHECK(infected == infected_at(outbreak, 0.25 * (double)i));
    }
}

static void batches_agree_with_single_events(struct random *random, struct outbreak *outbreak) {
    const uint32_t nodes = (uint32_t)log_uniform(random, 1, 1500);
    struct graph graph =
        random_graph(random, nodes, (size_t)(nodes * log_uniform(random, 0.5, 20)));
    const struct disease disease = {log_uniform(random, 0.05, 50), log_uniform(random, 0.3, 3),
                                    random_bits(random)};
    CHECK(outbreak_begin(outbreak, nodes) == STATUS_OK);
    for (uint32_t i = 0; i <= nodes / 20; i++)
        outbreak_assign(outbreak, (uint32_t)random_below(random, nodes),
                        i % 3 ? ROLE_IMMUNE : ROLE_FIRST_CASE);
    double *times = calloc(nodes, sizeof *times);
    memcpy(times, outbreak->infection, nodes * sizeof *times);
    CHECK(outbreak_spread(outbreak, &graph, &disease) == STATUS_OK);
    spread_plainly(&graph, &disease, times);
    size_t size = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        CHECK(times[node] == outbreak->infection[node] ||
              fabs(times[node] - outbreak->infection[node]) < 1e-12);
        size += times[node] >= 0 && times[node] < INFINITY;
    }
    CHECK(size == outbreak->size);
    check_surveillance(outbreak);
    free(times);
    graph_free(&graph);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    struct outbreak outbreak = {0};
    for (int i = 0; i < 100; i++)
        batches_agree_with_single_events(&random, &outbreak);
    outbreak_free(&outbreak);
}
