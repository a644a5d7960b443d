/* The sync-contagion model of Alexander (2021), chapter 3: an infection that points agents at a
 * target angle of 0, and that they accept the more readily the nearer to it they already point. */
#pragma once

#include "num/status.h"
#include "sync/crowd.h"

struct contagion_parameters {
    struct crowd_motion motion;
    double transmission, recovery, seeding;
    size_t burn_in;
};

struct roster {
    uint32_t *agents;
    size_t count;
};

struct contagion {
    struct contagion_parameters parameters;
    struct random random;
    struct crowd crowd;
    struct roster susceptible, infected;
    size_t time;       /* steps since seeding */
    double acceptance; /* the mean before seeding */
    double peak_infected, peak_cosine;
};

/* Of a group's mean unit vector. NaN for an empty group. */
struct alignment {
    double coherence, angle;
};

struct contagion_state {
    double susceptible, infected, removed; /* shares */
    struct alignment of_all, of_infected, of_rest;
};

enum contagion_class {
    CLASS_INFECTIONLESS,
    CLASS_TEMPORARY,
    CLASS_INCOHERENT,
    CLASS_FULL,
    CLASS_PARTIAL,
    CLASS_NONE
};

/* The coupling above which a large mixed crowd aligns: 2 (exp(noise^2 / 2) - 1). */
double contagion_critical_coupling(double noise);

/* Burns in, from aligned above the critical coupling and else from uniform, rotates the mean to pi
 * and seeds the infection. `graph` is as for crowd_create, and there is at least one agent. The
 * caller frees the model, whatever the status. */
enum status contagion_start(struct contagion *model, const struct contagion_parameters *parameters,
                            size_t agents, const struct graph *graph, struct random random);
void contagion_free(struct contagion *model);

/* Takes steps up to `time`. In each, a susceptible is exposed with probability transmission x the
 * infected share, on a graph that of its neighbours. It is then infected or removed. The infected
 * recover, and everybody moves. */
void contagion_advance(struct contagion *model, size_t time);

struct contagion_state contagion_observe(const struct contagion *model);

/* Counts the agents in equal bins from -pi to pi. */
void contagion_histogram(const struct contagion *model, size_t bins, uint32_t *counts);

/* A crowd has a direction if its coherence is at least this, and twice the 1 / sqrt(agents) of
 * chance. */
#define CONTAGION_LEAST_COHERENCE 0.5

/* The class of section 3.3.5, were the run to end now. One that would go by the direction of a
 * crowd that has none is CLASS_INCOHERENT. */
enum contagion_class contagion_classify(const struct contagion *model);
