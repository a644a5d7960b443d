/* SIR among agents that walk on a walled square grid, at most one to a cell. */
#pragma once

#include "num/random.h"
#include "num/status.h"

#include <stddef.h>

enum { LATTICE_LONGEST_SIDE = 30000 };

struct lattice_rules {
    size_t side, agents, initial;
    double infection, recovery; /* probabilities */
};

struct lattice {
    struct lattice_rules rules;
    size_t susceptible, infected;
    size_t time, peak, peak_time; /* sweeps so far; the most infected after any, and when */
    uint8_t *cells;               /* row by row, inside a ring of wall */
    uint32_t *places;             /* each agent's cell */
};

/* Puts the agents on random distinct cells, and infects the first `initial`. */
enum status lattice_create(const struct lattice_rules *rules, struct random *random,
                           struct lattice *lattice);
void lattice_free(struct lattice *lattice);

/* As many steps as agents. In a step a random agent tries a random direction. It moves if the cell
 * is free; otherwise, if infected, it may infect a susceptible occupant. Then it may recover. */
void lattice_sweep(struct lattice *lattice, struct random *random);
