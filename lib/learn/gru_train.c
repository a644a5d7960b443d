#include "learn/gru_train.h"

#include "learn/adam.h"
#include "num/blas.h"
#include "num/simd.h"

#include <omp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Samples are dealt to this many lanes, each with its own sums, whatever the number of threads. */
enum { LANES = 8 };

struct trainer {
    const struct gru *gru;
    struct adam adam;
    int threads;
    struct gru_work works[LANES]; /* per thread */
    size_t stride;
    float *gradients; /* per lane, `stride` apart */
    struct gru_sample *batch;
};

static void trainer_free(struct trainer *trainer) {
    adam_free(&trainer->adam);
    for (int thread = 0; thread < trainer->threads; thread++)
        gru_work_free(&trainer->works[thread]);
    free(trainer->gradients);
    free(trainer->batch);
}

static enum status trainer_create(const struct gru *gru, size_t batch, struct trainer *trainer) {
    *trainer =
        (struct trainer){.gru = gru,
                         .threads = omp_get_max_threads() < LANES ? omp_get_max_threads() : LANES,
                         .stride = simd_padded(gru->parameter_count) + SIMD_PADDING};
    trainer->gradients = calloc(LANES * trainer->stride, sizeof(float));
    trainer->batch = calloc(batch, sizeof *trainer->batch);
    enum status status = adam_create(gru->parameter_count, &trainer->adam);
    for (int thread = 0; thread < trainer->threads && status == STATUS_OK; thread++)
        status = gru_work_create(gru, &trainer->works[thread]);
    return trainer->gradients && trainer->batch ? status : STATUS_NO_MEMORY;
}

/* The mean squared error. If `learns`, each lane is left with its share of the gradient. */
static double pass(struct trainer *trainer, struct gru_samples samples, bool learns) {
    double losses[LANES] = {0};
#pragma omp parallel for num_threads(trainer->threads) schedule(static)
    for (size_t lane = 0; lane < LANES; lane++) {
        float *gradients = learns ? trainer->gradients + lane * trainer->stride : NULL;
        if (gradients)
            memset(gradients, 0, trainer->stride * sizeof *gradients);
        for (size_t first = lane * GRU_BLOCK; first < samples.count;
             first += (size_t)LANES * GRU_BLOCK) {
            const size_t left = samples.count - first;
            losses[lane] += gru_loss(trainer->gru, trainer->adam.parameters, samples.items + first,
                                     left < GRU_BLOCK ? left : GRU_BLOCK,
                                     &trainer->works[omp_get_thread_num()], gradients);
        }
    }
    for (size_t lane = 1; lane < LANES; lane++)
        losses[0] += losses[lane];
    return losses[0] / (double)(samples.count * trainer->gru->shape.outputs);
}

VECTORIZED static void gather_gradients(struct trainer *trainer, size_t batch) {
    float *restrict total = trainer->adam.gradients;
    const float *restrict lanes = trainer->gradients;
    const size_t count = trainer->adam.count;
    for (size_t lane = 0; lane < LANES; lane++)
        for (size_t i = 0; i < count; i++)
            total[i] += lanes[lane * trainer->stride + i];
    const float terms = (float)(batch * trainer->gru->shape.outputs);
    const float scale = 1 / fmaxf(terms, sqrtf(cblas_sdot((int)count, total, 1, total, 1)));
    for (size_t i = 0; i < count; i++)
        total[i] *= scale;
}

static void learn(struct trainer *trainer, const struct gru_recipe *recipe,
                  struct gru_samples training, size_t step, struct random *random) {
    const struct gru_shape *shape = &trainer->gru->shape;
    for (size_t i = 0; i < recipe->batch; i++)
        trainer->batch[i] = training.items[random_below(random, training.count)];
    for (size_t i = 0; i < recipe->batch; i++) {
        __builtin_prefetch(trainer->batch[i].rows);
        __builtin_prefetch(trainer->batch[i].rows + shape->window * shape->inputs - 1);
        __builtin_prefetch(trainer->batch[i].targets);
    }
    pass(trainer, (struct gru_samples){recipe->batch, trainer->batch}, true);
    gather_gradients(trainer, recipe->batch);
    const double done = ((double)step - 0.5) / (double)recipe->steps;
    adam_step(&trainer->adam, recipe->rate * fmin(done / 0.02, 1) * (1 + cos(M_PI * done)) / 2);
}

enum status gru_train(const struct gru *gru, const struct gru_recipe *recipe,
                      struct gru_samples training, struct gru_samples held_out,
                      struct random *random, float *parameters, struct gru_outcome *outcome) {
    blas_prepare();
    struct trainer trainer;
    enum status status = trainer_create(gru, recipe->batch, &trainer);
    if (status == STATUS_OK)
        gru_randomize(gru, trainer.adam.parameters, random);
    /* Checks this far apart take a few percent of the time. */
    const size_t interval = 100 + 12 * held_out.count / recipe->batch;
    *outcome = (struct gru_outcome){0, NAN};
    for (size_t step = 1; step <= recipe->steps && status == STATUS_OK; step++) {
        learn(&trainer, recipe, training, step, random);
        if (recipe->progress)
            recipe->progress((double)step / (double)recipe->steps);
        if (step % interval != 0 && step < recipe->steps)
            continue;
        const double loss = held_out.count ? pass(&trainer, held_out, false) : NAN;
        if (isnan(outcome->loss) || loss < outcome->loss) {
            *outcome = (struct gru_outcome){step, loss};
            memcpy(parameters, trainer.adam.parameters, gru->parameter_count * sizeof *parameters);
        }
    }
    for (size_t i = 0; i < gru->parameter_count && status == STATUS_OK; i++)
        status = isfinite(parameters[i]) ? STATUS_OK : STATUS_NO_CONVERGENCE;
    trainer_free(&trainer);
    return status;
}
