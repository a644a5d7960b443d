/* The sync map and its single-precision maths against sums over all pairs, libm and theory. */
#include "../check.h"
#include "num/noise.h"
#include "num/turns.h"
#include "sync/crowd.h"

static void sines_are_accurate(struct random *random) {
    for (size_t i = 0; i < 100000; i++) {
        const float turns = i < 17 ? (float)i / 8 - 1 : (float)random_between(random, -3, 3);
        CHECK(fabsf(turns_wrap(turns)) <= 0.5F);
        CHECK_NEAR(turns_sine(turns_wrap(turns)), sin(2 * M_PI * turns), 4e-7);
        CHECK_NEAR(turns_cosine(turns_wrap(turns)), cos(2 * M_PI * turns), 4e-7);
        const float length = expf((float)random_between(random, -20, 20));
        const float x = length * (float)cos(2 * M_PI * turns);
        const float y = length * (float)sin(2 * M_PI * turns);
        CHECK_NEAR(turns_direction(x, y), atan2((double)y, (double)x) / (2 * M_PI), 1e-7);
    }
    CHECK(turns_direction(0, 0) == 0);
}

/* Each bound is five standard errors. */
static void noise_is_normal(struct random *random) {
    enum { DRAWS = 1000000 };
    static float values[DRAWS];
    struct noise noise = noise_start(random);
    noise_fill(&noise, values, DRAWS);
    for (int level = -8; level <= 8; level++) {
        const double expected = erfc(-level / 2.0 / M_SQRT2) / 2;
        double below = 0;
        for (size_t i = 0; i < DRAWS; i++)
            below += values[i] < level / 2.0;
        CHECK_NEAR(below / DRAWS, expected, 5 * sqrt(expected * (1 - expected) / DRAWS));
    }
    for (size_t lag = 1; lag <= 512; lag *= 2) {
        double products = 0;
        for (size_t i = lag; i < DRAWS; i++)
            products += values[i] * values[i - lag];
        CHECK_NEAR(products / DRAWS, 0, 5 / sqrt(DRAWS));
    }
}

enum { AGENTS = 1100 };

/* Where one agent goes without noise, from its pairs with everybody it sees. */
static double plain_move(const struct graph *graph, const struct crowd_motion *motion,
                         const double *angles, const bool *infected, bool infected_now,
                         uint32_t agent) {
    const uint32_t seen = graph ? graph_degree(graph, agent) : AGENTS;
    double x = graph && infected[agent] ? cos(angles[agent]) : 0;
    double y = graph && infected[agent] ? sin(angles[agent]) : 0;
    double pull = 0;
    for (uint32_t k = 0; k < seen; k++) {
        const uint32_t other = graph ? graph->neighbors[graph->starts[agent] + k] : k;
        pull += sin(angles[other] - angles[agent]) / seen;
        x += infected[other] ? cos(angles[other]) : 0;
        y += infected[other] ? sin(angles[other]) : 0;
    }
    if (infected_now)
        return motion->pinned ? 0 : atan2(y, x);
    return angles[agent] + motion->coupling * pull;
}

static void moves_are_plain(const struct graph *graph, bool pinned, struct random *random) {
    const struct crowd_motion motion = {.coupling = 0.7, .pinned = pinned};
    double angles[AGENTS];
    bool infected[AGENTS];
    struct crowd crowd;
    CHECK(crowd_create(&crowd, AGENTS, graph, random));
    for (size_t agent = 0; agent < AGENTS; agent++) {
        infected[agent] = random_uniform(random) < 0.3;
        crowd.infected[agent] = infected[agent];
        crowd.turns[agent] = (float)random_between(random, infected[agent] ? 0.1 : -0.5, 0.4);
        angles[agent] = 2 * M_PI * crowd.turns[agent];
    }
    crowd_survey(&crowd);
    for (size_t agent = 0; agent < AGENTS; agent += 5)
        crowd.infected[agent] = 1 - crowd.infected[agent];
    crowd_move(&crowd, &motion);
    double x[2] = {0};
    for (uint32_t agent = 0; agent < AGENTS; agent++) {
        const bool now = crowd.infected[agent] != 0;
        const double expected = plain_move(graph, &motion, angles, infected, now, agent);
        CHECK_NEAR(remainder(2 * M_PI * crowd.turns[agent] - expected, 2 * M_PI), 0, 1e-5);
        x[now] += cos(expected) / AGENTS;
    }
    CHECK_NEAR(crowd.of_rest.x / AGENTS, x[0], 1e-5);
    CHECK_NEAR(crowd.of_infected.x / AGENTS, x[1], 1e-5);
    crowd_free(&crowd);
}

int main(void) {
    struct random random = random_stream(1, "test", "sync", 0);
    sines_are_accurate(&random);
    noise_is_normal(&random);

    struct edges edges;
    struct graph graph;
    CHECK(edges_create(AGENTS, 2 * (size_t)AGENTS, &edges) == STATUS_OK);
    while (edges.count < 2 * (size_t)AGENTS) {
        const uint32_t source = (uint32_t)random_below(&random, AGENTS);
        edges_add(&edges, source, (uint32_t)random_below(&random, AGENTS));
    }
    CHECK(graph_build(&edges, GRAPH_UNDIRECTED, &graph, NULL) == STATUS_OK);
    for (int pinned = 0; pinned < 2; pinned++) {
        moves_are_plain(NULL, pinned, &random);
        moves_are_plain(&graph, pinned, &random);
    }
    graph_free(&graph);
    edges_free(&edges);
    return 0;
}
