#include "edm/twins.h"

#include "edm/embedding.h"
#include "edm/skill.h"

#include <math.h>

enum { LAGS = 8, LONGEST_LAG = 64 };

/* The mean jumps of a walk. More would blur the beat, and fewer would leave it a mere shift. */
static const double JUMPS = 5;

/* A jump's chance falls by e to this power with each usual distance to a twin. */
static const double STRICTNESS = 3;

/* A densely sampled series needs a longer lag for its states to span a feature. */
static size_t choose_lag(const double *values, size_t count) {
    size_t lag = 1;
    while (lag < LONGEST_LAG && 6 * LAGS * lag <= count &&
           skill_of(values, values + lag + 1, count - lag - 1).rho > 0.8)
        lag++;
    return lag;
}

/* Turns the distances to the twins into chances. The last state has to jump. */
static void weigh_jumps(const struct twins *twins) {
    double usual = 0;
    for (size_t i = 0; i < twins->states; i++)
        usual += twins->chances[i][0] / (double)twins->states;
    double sum = 0;
    for (size_t i = 0; i < twins->states; i++)
        for (size_t k = 0; k < TWINS_PER_STATE; k++) {
            double *chance = &twins->chances[i][k];
            *chance = *chance > 0 ? exp(-STRICTNESS * *chance / usual) : 1;
            sum += *chance;
        }
    for (size_t i = 0; i < twins->states; i++) {
        double so_far = 0;
        for (size_t k = 0; k < TWINS_PER_STATE; k++) {
            so_far +=
                i + 1 < twins->states ? twins->chances[i][k] * JUMPS / sum : 1.0 / TWINS_PER_STATE;
            twins->chances[i][k] = so_far;
        }
    }
}

/* Twins lie a tenth of the series apart, and the last state's in its first half. Otherwise a walk
 * would go round a short loop, which anything periodic can estimate. */
struct twins twins_find(const double *values, size_t count, struct arena *arena) {
    const size_t lag = choose_lag(values, count);
    const size_t states = count - (LAGS - 1) * lag;
    const size_t last = states - 1;
    const struct twins twins = {count, states, values + (LAGS - 1) * lag / 2,
                                arena_take(arena, states, sizeof *twins.others),
                                arena_take(arena, states, sizeof *twins.chances)};
    double *points = ARENA_TAKE(arena, states * LAGS, double);
    if (arena->status != STATUS_OK)
        return twins;
    for (size_t i = 0; i < states * LAGS; i++)
        points[i] = values[i / LAGS + i % LAGS * lag];
    const struct points inner = {last, LAGS, points, NULL};
    arena_note(arena, neighbors_find(&inner, &inner, TWINS_PER_STATE, (int64_t)count / 10,
                                     (uint32_t *)twins.others, (double *)twins.chances));
    arena_note(arena, neighbors_find(&(struct points){last / 2, LAGS, points, NULL},
                                     &(struct points){1, LAGS, points + last * LAGS, NULL},
                                     TWINS_PER_STATE, -1, twins.others[last], twins.chances[last]));
    weigh_jumps(&twins);
    return twins;
}

void twins_walk(const struct twins *twins, struct random *random, const uint32_t *rows,
                double *series) {
    size_t state = random_below(random, twins->states);
    for (size_t i = 0; i < twins->count; i++, state++) {
        const double draw = random_uniform(random);
        for (size_t k = 0; k < TWINS_PER_STATE; k++)
            if (draw < twins->chances[state][k]) {
                state = twins->others[state][k];
                break;
            }
        series[rows[i]] = twins->middles[state];
    }
}
