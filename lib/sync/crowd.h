/* Agents with an angle each, moved by the noisy sync map of Alexander (2021), section 3.2. */
#pragma once

#include "graph/graph.h"
#include "num/random.h"

#include <stdbool.h>

/* The sum of some agents' unit vectors. */
struct resultant {
    double x, y;
};

struct crowd_block;
struct heading;

struct crowd {
    size_t agents;
    const struct graph *graph; /* undirected, or NULL if everybody sees everybody */
    float *turns;              /* each agent's angle, within -1/2 .. 1/2 */
    float *infected;           /* 1 or 0, which the caller sets */
    struct resultant of_infected, of_rest;

    float *cosines, *sines;
    struct heading *headings, *next_headings; /* of the last survey, and of the one under way */
    struct crowd_block *blocks;
};

struct crowd_motion {
    double coupling, noise; /* in radians */
    bool pinned;
};

/* Everybody uninfected at angle 0. False if memory is short. Freeing is safe either way. */
bool crowd_create(struct crowd *crowd, size_t agents, const struct graph *graph,
                  struct random *random);
void crowd_free(struct crowd *crowd);

/* Takes the means that the next move uses. Call it after setting angles. */
void crowd_survey(struct crowd *crowd);

/* One step, and a survey. An agent that is now infected takes the mean angle of those that were at
 * the last survey, or 0 if `pinned`. Any other turns by coupling x the mean of sin(other - own).
 * Both get noise. On a graph, the first mean is over the agent and its neighbours, and the second
 * over its neighbours. */
void crowd_move(struct crowd *crowd, const struct crowd_motion *motion);
