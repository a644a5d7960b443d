#include "epidemic/lattice.h"

#include <stdlib.h>
#include <string.h>

enum cell { FREE, SUSCEPTIBLE, INFECTED, RECOVERED, WALL };

enum status lattice_create(const struct lattice_rules *rules, struct random *random,
                           struct lattice *lattice) {
    const size_t side = rules->side;
    const size_t width = side + 2;
    *lattice = (struct lattice){*rules, rules->agents - rules->initial, rules->initial,
                                calloc(width, width), calloc(rules->agents, sizeof(uint32_t))};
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

/* Moves cannot be predicted, so they are arithmetic; only the rare changes of health branch. */
void lattice_sweep(struct lattice *lattice, struct random *random) {
    const struct lattice_rules rules = lattice->rules;
    const uint32_t width = (uint32_t)rules.side + 2;
    const uint32_t directions[] = {1, width, -1U, -width};
    const uint64_t recovery = (uint64_t)(rules.recovery * 0x1p62);
    uint8_t *const cells = lattice->cells;
    uint32_t *const places = lattice->places;
    struct random stream = *random; /* a copy, which stores to the cells cannot alias */
    for (size_t step = 0; step < rules.agents; step++) {
        uint32_t *place = &places[random_below(&stream, rules.agents)];
        const uint64_t bits = random_bits(&stream);
        const uint32_t from = *place;
        const uint32_t direction = directions[bits & 3];
        const uint8_t occupant = cells[from + direction];
        uint8_t mover = cells[from];
        if ((mover << 8 | occupant) == (INFECTED << 8 | SUSCEPTIBLE) &&
            random_uniform(&stream) < rules.infection) {
            cells[from + direction] = INFECTED;
            lattice->susceptible--;
            lattice->infected++;
        }
        if (bits >> 2 < recovery && mover == INFECTED) {
            mover = RECOVERED;
            lattice->infected--;
        }
        const uint32_t to = from + direction * (occupant == FREE);
        cells[from] = FREE;
        cells[to] = mover;
        *place = to;
    }
    *random = stream;
}
