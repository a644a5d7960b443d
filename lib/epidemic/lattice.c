#include "epidemic/lattice.h"

#include "num/large.h"
#include "num/simd.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum cell { FREE, SUSCEPTIBLE, INFECTED, RECOVERED, WALL };

/* Steps are drawn in batches, so that on a large grid their memory can be asked for early. */
enum { BATCH = 1024, AHEAD = 16, CACHED_AGENTS = 50000 };

struct step {
    uint32_t *place;
    uint64_t bits; /* the top two give the direction, and the rest settle recovery */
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

/* One draw gives an agent, and what it leaves over is uniform too. */
static void draw_steps(struct random *random, const struct lattice *lattice, struct step *steps,
                       size_t count) {
    const size_t agents = lattice->rules.agents;
    struct random stream = *random;
    for (size_t i = 0; i < count; i++) {
        const __uint128_t product = (__uint128_t)random_bits(&stream) * agents;
        steps[i] = (struct step){&lattice->places[(size_t)(product >> 64)], (uint64_t)product};
    }
    *random = stream;
}

/* Moves cannot be predicted, so they are arithmetic; only the rare changes of health branch. */
KERNEL void take_steps(struct lattice *lattice, const struct step *steps, size_t count,
                       struct random *random, bool prefetches) {
    const uint32_t width = (uint32_t)lattice->rules.side + 2;
    const uint32_t directions[] = {1, width, -1U, -width};
    const uint64_t recovery = (uint64_t)(lattice->rules.recovery * 0x1p62);
    uint8_t *const cells = lattice->cells;
    for (size_t i = 0; i < 2 * (size_t)AHEAD && i < count && prefetches; i++)
        __builtin_prefetch(steps[i].place);
    for (size_t i = 0; i < count; i++) {
        if (prefetches && i + 2 * (size_t)AHEAD < count) {
            const struct step *soon = &steps[i + AHEAD];
            __builtin_prefetch(soon[AHEAD].place);
            __builtin_prefetch(&cells[*soon->place]);
            __builtin_prefetch(&cells[*soon->place + directions[soon->bits >> 62]]);
        }
        const struct step step = steps[i];
        const uint32_t from = *step.place;
        const uint32_t direction = directions[step.bits >> 62];
        const uint8_t occupant = cells[from + direction];
        uint8_t mover = cells[from];
        if ((mover << 8 | occupant) == (INFECTED << 8 | SUSCEPTIBLE) &&
            random_uniform(random) < lattice->rules.infection) {
            cells[from + direction] = INFECTED;
            lattice->susceptible--;
            lattice->infected++;
        }
        if (step.bits << 2 >> 2 < recovery && mover == INFECTED) {
            mover = RECOVERED;
            lattice->infected--;
        }
        const uint32_t to = from + direction * (occupant == FREE);
        cells[from] = FREE;
        cells[to] = mover;
        *step.place = to;
    }
}

void lattice_sweep(struct lattice *lattice, struct random *random) {
    struct step steps[BATCH];
    for (size_t left = lattice->rules.agents; left > 0;) {
        const size_t count = left < BATCH ? left : BATCH;
        draw_steps(random, lattice, steps, count);
        if (lattice->rules.agents > CACHED_AGENTS)
            take_steps(lattice, steps, count, random, true);
        else
            take_steps(lattice, steps, count, random, false);
        left -= count;
    }
    lattice->time++;
    if (lattice->infected > lattice->peak) {
        lattice->peak = lattice->infected;
        lattice->peak_time = lattice->time;
    }
}
