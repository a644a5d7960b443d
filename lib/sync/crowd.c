#include "sync/crowd.h"

#include "num/large.h"
#include "num/noise.h"
#include "num/turns.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Each block has its own noise and sums, so results do not depend on which thread moves it. */
enum { BLOCK = 1024 };

/* Work is counted in agents. Even a parallel region of one thread costs as much as a few hundred.
 */
enum { ARCS_PER_AGENT = 2, WORTH_THREADS = 12 * BLOCK };

struct crowd_block {
    struct noise noise;
    struct resultant of_infected, of_rest;
};

/* All that a neighbour needs of an agent, so that one load and one vector sum take it in. */
enum { ALL_X, ALL_Y, INFECTED_X, INFECTED_Y, HEADING_PARTS };
struct heading {
    float parts __attribute__((vector_size(HEADING_PARTS * sizeof(float))));
};

/* What agents follow: the mean unit vector times the coupling, and the infected's direction. */
struct fields {
    float x[BLOCK], y[BLOCK], lead[BLOCK];
};

static size_t block_count(const struct crowd *crowd) {
    return (crowd->agents + BLOCK - 1) / BLOCK;
}

static size_t block_size(const struct crowd *crowd, size_t block) {
    const size_t left = crowd->agents - block * BLOCK;
    return left < BLOCK ? left : BLOCK;
}

bool crowd_create(struct crowd *crowd, size_t agents, const struct graph *graph,
                  struct random *random) {
    *crowd = (struct crowd){.agents = agents, .graph = graph};
    const size_t room = simd_padded(agents);
    crowd->turns = aligned_alloc(SIMD_PADDING * sizeof(float), 4 * room * sizeof(float));
    const size_t headings = graph ? agents : 1;
    crowd->headings = large_calloc(headings, sizeof *crowd->headings);
    crowd->next_headings = large_calloc(headings, sizeof *crowd->headings);
    crowd->blocks = malloc(block_count(crowd) * sizeof *crowd->blocks);
    if (!crowd->turns || !crowd->headings || !crowd->next_headings || !crowd->blocks)
        return false;
    memset(crowd->turns, 0, 4 * room * sizeof(float));
    crowd->infected = crowd->turns + room;
    crowd->cosines = crowd->turns + 2 * room;
    crowd->sines = crowd->turns + 3 * room;
    for (size_t block = 0; block < block_count(crowd); block++)
        crowd->blocks[block].noise = noise_start(random);
    return true;
}

void crowd_free(struct crowd *crowd) {
    free(crowd->turns);
    free(crowd->headings);
    free(crowd->next_headings);
    free(crowd->blocks);
}

VECTORIZED static void survey_block(struct crowd *crowd, size_t block) {
    const size_t size = block_size(crowd, block);
    const float *turns = crowd->turns + block * BLOCK;
    const float *infected = crowd->infected + block * BLOCK;
    float *cosines = crowd->cosines + block * BLOCK;
    float *sines = crowd->sines + block * BLOCK;
    float infected_x = 0;
    float infected_y = 0;
    float rest_x = 0;
    float rest_y = 0;
#pragma omp simd reduction(+ : infected_x, infected_y, rest_x, rest_y)
    for (size_t i = 0; i < size; i++) {
        const float share = infected[i];
        const float x = turns_cosine(turns[i]);
        const float y = turns_sine(turns[i]);
        cosines[i] = x;
        sines[i] = y;
        infected_x += share * x;
        infected_y += share * y;
        rest_x += x - share * x;
        rest_y += y - share * y;
    }
    crowd->blocks[block].of_infected = (struct resultant){infected_x, infected_y};
    crowd->blocks[block].of_rest = (struct resultant){rest_x, rest_y};
    if (!crowd->graph)
        return;
    struct heading *headings = crowd->next_headings + block * BLOCK;
    for (size_t i = 0; i < size; i++) {
        const float x = cosines[i];
        const float y = sines[i];
        headings[i] = (struct heading){{x, y, infected[i] * x, infected[i] * y}};
    }
}

static void sum_blocks(struct crowd *crowd) {
    crowd->of_infected = crowd->of_rest = (struct resultant){0, 0};
    for (size_t block = 0; block < block_count(crowd); block++) {
        crowd->of_infected.x += crowd->blocks[block].of_infected.x;
        crowd->of_infected.y += crowd->blocks[block].of_infected.y;
        crowd->of_rest.x += crowd->blocks[block].of_rest.x;
        crowd->of_rest.y += crowd->blocks[block].of_rest.y;
    }
    struct heading *surveyed = crowd->next_headings;
    crowd->next_headings = crowd->headings;
    crowd->headings = surveyed;
}

void crowd_survey(struct crowd *crowd) {
    for (size_t block = 0; block < block_count(crowd); block++)
        survey_block(crowd, block);
    sum_blocks(crowd);
}

KERNEL void find_fields(const struct crowd *crowd, const struct crowd_motion *motion, size_t block,
                        struct fields *restrict fields) {
    const size_t size = block_size(crowd, block);
    const uint32_t *starts = crowd->graph->starts + block * BLOCK;
    const uint32_t *neighbors = crowd->graph->neighbors;
    const struct heading *headings = crowd->headings;
    union {
        struct heading whole[BLOCK];
        float parts[BLOCK][HEADING_PARTS];
    } sums;
    for (size_t i = 0; i < size; i++) {
        struct heading sum = {{0}};
        for (size_t j = starts[i]; j < starts[i + 1]; j++)
            sum.parts += headings[neighbors[j]].parts;
        sums.whole[i] = sum;
    }
    const float coupling = (float)(motion->coupling / (2 * M_PI));
    const float *infected = crowd->infected + block * BLOCK;
    int32_t led = 0;
    for (size_t i = 0; i < size; i++) {
        const int32_t degree = (int32_t)(starts[i + 1] - starts[i]);
        const float scale = coupling / (float)(degree > 0 ? degree : 1);
        fields->x[i] = scale * sums.parts[i][ALL_X];
        fields->y[i] = scale * sums.parts[i][ALL_Y];
        fields->lead[i] = 0;
        led += infected[i] != 0;
    }
    if (led == 0 || motion->pinned)
        return;
    for (size_t i = 0; i < size; i++)
        sums.whole[i].parts += headings[block * BLOCK + i].parts;
    for (size_t i = 0; i < size; i++)
        fields->lead[i] = turns_direction(sums.parts[i][INFECTED_X], sums.parts[i][INFECTED_Y]);
}

/* With a stride of 0 all agents follow the same field. */
KERNEL void turn(struct crowd *crowd, size_t block, float noise, const float *x, const float *y,
                 const float *lead, size_t stride) {
    const size_t size = block_size(crowd, block);
    float *turns = crowd->turns + block * BLOCK;
    const float *infected = crowd->infected + block * BLOCK;
    const float *cosines = crowd->cosines + block * BLOCK;
    const float *sines = crowd->sines + block * BLOCK;
    _Alignas(64) float normal[BLOCK];
    _Static_assert(SIMD_PADDING % NOISE_BATCH == 0, "padding makes whole batches");
    noise_fill(&crowd->blocks[block].noise, normal, simd_padded(size));
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        const float led = lead[i * stride];
        const float pulled = turns[i] + (y[i * stride] * cosines[i] - x[i * stride] * sines[i]);
        turns[i] = turns_wrap((infected[i] != 0 ? led : pulled) + noise * normal[i]);
    }
}

VECTORIZED static void move_block(struct crowd *crowd, const struct crowd_motion *motion,
                                  size_t block, float x, float y, float lead) {
    const float noise = (float)(motion->noise / (2 * M_PI));
    if (crowd->graph) {
        struct fields fields;
        find_fields(crowd, motion, block, &fields);
        turn(crowd, block, noise, fields.x, fields.y, fields.lead, 1);
    } else {
        turn(crowd, block, noise, &x, &y, &lead, 0);
    }
    survey_block(crowd, block);
}

static size_t work_before(const struct crowd *crowd, size_t agent) {
    return agent + (crowd->graph ? crowd->graph->starts[agent] / ARCS_PER_AGENT : 0);
}

void crowd_move(struct crowd *crowd, const struct crowd_motion *motion) {
    const struct resultant infected = crowd->of_infected;
    const double scale = motion->coupling / (2 * M_PI) / (double)crowd->agents;
    const float x = (float)(scale * (infected.x + crowd->of_rest.x));
    const float y = (float)(scale * (infected.y + crowd->of_rest.y));
    const float lead = motion->pinned ? 0 : (float)(atan2(infected.y, infected.x) / (2 * M_PI));
    const size_t blocks = block_count(crowd);
    const size_t work = work_before(crowd, crowd->agents);
    if (blocks > 1 && work >= WORTH_THREADS) {
        /* A thread keeps to one stretch of blocks, which so stays in its cache. */
#pragma omp parallel
        for (size_t block = 0; block < blocks; block++) {
            const size_t middle = work_before(crowd, block * BLOCK + block_size(crowd, block) / 2);
            if (middle * (size_t)omp_get_num_threads() / work == (size_t)omp_get_thread_num())
                move_block(crowd, motion, block, x, y, lead);
        }
    } else {
        for (size_t block = 0; block < blocks; block++)
            move_block(crowd, motion, block, x, y, lead);
    }
    sum_blocks(crowd);
}
