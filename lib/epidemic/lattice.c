#include "epidemic/lattice.h"

#include "num/large.h"
#include "num/simd.h"

#include <stdlib.h>
#include <string.h>

enum cell { FREE, SUSCEPTIBLE, INFECTED, RECOVERED, WALL };

/* On a large grid steps are drawn in batches, so that their memory can be asked for early. */
enum { BATCH = 2048, AHEAD = 16, CACHED_AGENTS = 100000 };

struct step {
    uint32_t *place;
    uint64_t bits; /* the lowest two give the direction, and the rest settle recovery */
};

enum status lattice_create(const struct lattice_rules *rules, struct random *random,
                           struct lattice *lattice) {
    const size_t side = rules->side;
    const size_t width = side + 2;
    *lattice = (struct lattice){.rules = *rules,
                                .susceptible = rules->agents - rules->initial,
                                .infected = rules->initial,
                                .peak = rules->initial,
                                .cells = large_calloc(width, width),
                                .places = large_calloc(rules->agents, sizeof(uint32_t))};
    if (!lattice->cells || !lattice->places) {
        lattice_free(lattice);
        return STATUS_NO_MEMORY;
    }
    uint8_t *cells = lattice->cells;
    memset(cells, WALL, width);
    memset(cells + (width - 1) * width, WALL, width);
    for (size_t row = 1; row <= side; row++)
        cells[row * width] = cells[row * width + width - 1] = WALL;
    for (size_t agent = 0; agent < rules->agents; agent++) {
        size_t place = 0;
        while (cells[place] != FREE)
            place = random_below(random, width * width);
        cells[place] = agent < rules->initial ? INFECTED : SUSCEPTIBLE;
        lattice->places[agent] = (uint32_t)place;
    }
    return STATUS_OK;
}

void lattice_free(struct lattice *lattice) {
    free(lattice->cells);
    free(lattice->places);
    *lattice = (struct lattice){0};
}

KERNEL struct step draw_step(struct random *random, uint32_t *places, size_t agents) {
    uint32_t *place = &places[random_below(random, agents)];
    return (struct step){place, random_bits(random)};
}

/* Moves cannot be predicted, so they are arithmetic; only the rare changes of health branch.
 * Without a batch, each step is drawn as it is taken. */
KERNEL void take_steps(struct lattice *lattice, struct step *batch, size_t count,
                       struct random *random) {
    const struct lattice_rules rules = lattice->rules;
    const uint32_t width = (uint32_t)rules.side + 2;
    const uint32_t directions[] = {1, width, -1U, -width};
    const uint64_t recovery = (uint64_t)(rules.recovery * 0x1p62);
    uint8_t *const cells = lattice->cells;
    uint32_t *const places = lattice->places;
    struct random stream = *random; /* a copy, which stores to the cells cannot alias */
    for (size_t i = 0; batch && i < count; i++)
        batch[i] = draw_step(&stream, places, rules.agents);
    for (size_t i = 0; i < count; i++) {
        if (batch && i + 2 * (size_t)AHEAD < count) {
            const struct step *soon = &batch[i + AHEAD];
            __builtin_prefetch(soon[AHEAD].place);
            __builtin_prefetch(&cells[*soon->place]);
            __builtin_prefetch(&cells[*soon->place + directions[soon->bits & 3]]);
        }
        const struct step step = batch ? batch[i] : draw_step(&stream, places, rules.agents);
        const uint32_t from = *step.place;
        const uint32_t direction = directions[step.bits & 3];
        const uint8_t occupant = cells[from + direction];
        uint8_t mover = cells[from];
        if ((mover << 8 | occupant) == (INFECTED << 8 | SUSCEPTIBLE) &&
            random_uniform(&stream) < rules.infection) {
            cells[from + direction] = INFECTED;
            lattice->susceptible--;
            lattice->infected++;
        }
        if (step.bits >> 2 < recovery && mover == INFECTED) {
            mover = RECOVERED;
            lattice->infected--;
        }
        const uint32_t to = from + direction * (occupant == FREE);
        cells[from] = FREE;
        cells[to] = mover;
        *step.place = to;
    }
    *random = stream;
}

void lattice_sweep(struct lattice *lattice, struct random *random) {
    const size_t agents = lattice->rules.agents;
    struct step batch[BATCH];
    if (agents <= CACHED_AGENTS)
        take_steps(lattice, NULL, agents, random);
    else
        for (size_t done = 0; done < agents; done += BATCH)
            take_steps(lattice, batch, agents - done < BATCH ? agents - done : BATCH, random);
    lattice->time++;
    if (lattice->infected > lattice->peak) {
        lattice->peak = lattice->infected;
        lattice->peak_time = lattice->time;
    }
}
