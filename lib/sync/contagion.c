#include "sync/contagion.h"

#include "num/turns.h"

#include <stdlib.h>
#include <string.h>

double contagion_critical_coupling(double noise) {
    return 2 * expm1(noise * noise / 2);
}

static bool is_coherent(const struct crowd_motion *motion) {
    return motion->coupling > contagion_critical_coupling(motion->noise);
}

/* It dips to 0, with a width of pi / 6, for an agent that points away from the target. */
static double acceptance(float turns) {
    const double widths = 12 * (0.5 - fabsf(turns));
    return 1 - exp(-widths * widths / 2);
}

static struct resultant resultant_of_all(const struct crowd *crowd) {
    return (struct resultant){crowd->of_infected.x + crowd->of_rest.x,
                              crowd->of_infected.y + crowd->of_rest.y};
}

static void note_peaks(struct contagion *model) {
    const double agents = (double)model->crowd.agents;
    const double cosine = fmin(1, resultant_of_all(&model->crowd).x / agents);
    model->peak_infected = fmax(model->peak_infected, (double)model->infected.count / agents);
    model->peak_cosine = fmax(model->peak_cosine, cosine);
}

static void burn_in(struct contagion *model) {
    struct crowd *crowd = &model->crowd;
    if (!is_coherent(&model->parameters.motion))
        for (size_t agent = 0; agent < crowd->agents; agent++)
            crowd->turns[agent] = (float)random_between(&model->random, -0.5, 0.5);
    crowd_survey(crowd);
    for (size_t step = 0; step < model->parameters.burn_in; step++)
        crowd_move(crowd, &model->parameters.motion);
    const float rotation = (float)(0.5 - atan2(crowd->of_rest.y, crowd->of_rest.x) / (2 * M_PI));
    for (size_t agent = 0; agent < crowd->agents; agent++) {
        crowd->turns[agent] = turns_wrap(crowd->turns[agent] + rotation);
        model->acceptance += acceptance(crowd->turns[agent]);
    }
    model->acceptance /= (double)crowd->agents;
}

static void seed(struct contagion *model) {
    struct crowd *crowd = &model->crowd;
    const double noise = model->parameters.motion.noise / (2 * M_PI);
    for (uint32_t agent = 0; agent < crowd->agents; agent++) {
        if (random_uniform(&model->random) < model->parameters.seeding) {
            model->infected.agents[model->infected.count++] = agent;
            crowd->infected[agent] = 1;
            crowd->turns[agent] = turns_wrap((float)(noise * random_normal(&model->random)));
        } else {
            model->susceptible.agents[model->susceptible.count++] = agent;
        }
    }
    crowd_survey(crowd);
}

enum status contagion_start(struct contagion *model, const struct contagion_parameters *parameters,
                            size_t agents, const struct graph *graph, struct random random) {
    *model = (struct contagion){.parameters = *parameters,
                                .random = random,
                                .susceptible.agents = malloc(agents * sizeof(uint32_t)),
                                .infected.agents = malloc(agents * sizeof(uint32_t)),
                                .peak_cosine = -1};
    if (!crowd_create(&model->crowd, agents, graph, &model->random) || !model->susceptible.agents ||
        !model->infected.agents)
        return STATUS_NO_MEMORY;
    burn_in(model);
    seed(model);
    note_peaks(model);
    return STATUS_OK;
}

void contagion_free(struct contagion *model) {
    crowd_free(&model->crowd);
    free(model->susceptible.agents);
    free(model->infected.agents);
}

/* Moves `place` down to the next that is picked, each with this probability. False at the end.
 * Going down lets the caller fill a picked place from the end of its roster. */
static bool pick_next(struct random *random, double probability, size_t *place) {
    const double gap = probability > 0 ? random_gap(random, probability) : INFINITY;
    if (gap >= (double)*place)
        return false;
    *place -= (size_t)gap + 1;
    return true;
}

static void strike_off(struct roster *roster, size_t place) {
    roster->agents[place] = roster->agents[--roster->count];
}

/* True with the probability of the infected share among the agent's neighbours. */
static bool meets_infected(struct contagion *model, uint32_t agent) {
    const struct graph *graph = model->crowd.graph;
    const size_t first = graph->starts[agent];
    const size_t degree = graph->starts[agent + 1] - first;
    return degree > 0 &&
           model->crowd.infected[graph->neighbors[first + random_below(&model->random, degree)]] !=
               0;
}

static void spread(struct contagion *model) {
    struct crowd *crowd = &model->crowd;
    struct roster *infected = &model->infected;
    const size_t before = infected->count;
    const double exposure = model->parameters.transmission *
                            (crowd->graph ? 1 : (double)before / (double)crowd->agents);
    for (size_t place = model->susceptible.count; pick_next(&model->random, exposure, &place);) {
        const uint32_t agent = model->susceptible.agents[place];
        if (crowd->graph && !meets_infected(model, agent))
            continue;
        strike_off(&model->susceptible, place);
        if (random_uniform(&model->random) < acceptance(crowd->turns[agent]))
            infected->agents[infected->count++] = agent;
    }
    for (size_t place = before; place < infected->count; place++)
        crowd->infected[infected->agents[place]] = 1;
    for (size_t place = before; pick_next(&model->random, model->parameters.recovery, &place);) {
        crowd->infected[infected->agents[place]] = 0;
        strike_off(infected, place);
    }
}

void contagion_advance(struct contagion *model, size_t time) {
    for (; model->time < time; model->time++) {
        if (model->infected.count > 0)
            spread(model);
        crowd_move(&model->crowd, &model->parameters.motion);
        note_peaks(model);
    }
}

static struct alignment align(struct resultant sum, size_t count) {
    if (count == 0)
        return (struct alignment){NAN, NAN};
    return (struct alignment){fmin(1, hypot(sum.x, sum.y) / (double)count), atan2(sum.y, sum.x)};
}

struct contagion_state contagion_observe(const struct contagion *model) {
    const struct crowd *crowd = &model->crowd;
    const double agents = (double)crowd->agents;
    const size_t rest = crowd->agents - model->infected.count;
    return (struct contagion_state){.susceptible = (double)model->susceptible.count / agents,
                                    .infected = (double)model->infected.count / agents,
                                    .removed = (double)(rest - model->susceptible.count) / agents,
                                    .of_all = align(resultant_of_all(crowd), crowd->agents),
                                    .of_infected = align(crowd->of_infected, model->infected.count),
                                    .of_rest = align(crowd->of_rest, rest)};
}

void contagion_histogram(const struct contagion *model, size_t bins, uint32_t *counts) {
    memset(counts, 0, bins * sizeof *counts);
    for (size_t agent = 0; agent < model->crowd.agents; agent++) {
        const uint32_t bin = (uint32_t)((model->crowd.turns[agent] + 0.5) * (double)bins);
        counts[bin < bins ? bin : 0]++;
    }
}

enum contagion_class contagion_classify(const struct contagion *model) {
    if (model->parameters.transmission * model->acceptance < model->parameters.recovery)
        return CLASS_INFECTIONLESS;
    if (!is_coherent(&model->parameters.motion))
        return CLASS_TEMPORARY;
    const struct alignment all = contagion_observe(model).of_all;
    if (all.coherence < fmax(CONTAGION_LEAST_COHERENCE, 2 / sqrt((double)model->crowd.agents)))
        return CLASS_INCOHERENT;
    const double distance = fabs(all.angle) / M_PI;
    return distance < 1.0 / 6 ? CLASS_FULL : distance > 5.0 / 6 ? CLASS_NONE : CLASS_PARTIAL;
}
