#include "learn/confusion.h"

#include "learn/activation.h"
#include "learn/adam.h"
#include "learn/dense.h"
#include "num/standardize.h"

#include <stdlib.h>

struct problem {
    const struct confusion_settings *settings;
    size_t count, width;
    double rate;
    float *features;
    uint32_t *cuts_passed; /* per row: it is on the later side of the cuts before this one */
};

/* A classifier for the cuts first_cut .. first_cut + output.outputs - 1. */
struct network {
    struct dense hidden, output;
    struct adam adam;
    size_t first_cut;
    float *inputs, *units, *logits, *unit_gradients; /* of one batch */
    struct random random;
};

VECTORIZED static void drop_out(float *units, size_t count, double dropout, struct random *random) {
    enum { BLOCK = 256 };
    const uint16_t threshold = (uint16_t)(dropout * 65535);
    const float boost = (float)(1 / (1 - dropout));
    for (size_t first = 0; first < count; first += BLOCK) {
        uint16_t draws[BLOCK];
        for (size_t i = 0; i < BLOCK; i += 4)
            memcpy(draws + i, &(uint64_t){random_bits(random)}, sizeof(uint64_t));
        const size_t size = count - first < BLOCK ? count - first : BLOCK;
        for (size_t i = 0; i < size; i++)
            units[first + i] *= draws[i] < threshold ? 0 : boost;
    }
}

static void forward(const struct problem *problem, struct network *network, const uint32_t *rows,
                    size_t count, bool training) {
    const size_t units = count * network->hidden.outputs;
    for (size_t i = 0; i < count; i++)
        memcpy(network->inputs + i * problem->width, problem->features + rows[i] * problem->width,
               problem->width * sizeof(float));
    dense_forward(&network->hidden, network->adam.parameters, network->inputs, count,
                  network->units);
    activation_forward(ACTIVATION_RELU, network->units, units);
    if (training)
        drop_out(network->units, units, problem->settings->dropout, &network->random);
    dense_forward(&network->output, network->adam.parameters, network->units, count,
                  network->logits);
}

/* The gradient of the binary cross-entropy at a logit is the sigmoid less the label. */
VECTORIZED static void train_batch(const struct problem *problem, struct network *network,
                                   const uint32_t *rows, size_t count) {
    forward(problem, network, rows, count, true);
    const int32_t cuts = (int32_t)network->output.outputs;
    const float share = 1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        const int32_t passed = (int32_t)problem->cuts_passed[rows[i]] - (int32_t)network->first_cut;
        float *logits = network->logits + i * (size_t)cuts;
        for (int32_t cut = 0; cut < cuts; cut++)
            logits[cut] = share * (activation_sigmoid(logits[cut]) - (cut < passed ? 1.0F : 0.0F));
    }
    struct adam *adam = &network->adam;
    dense_backward(&network->output, adam->parameters, network->units, network->logits, count,
                   adam->gradients, network->unit_gradients);
    const float boost = (float)(1 / (1 - problem->settings->dropout));
    for (size_t i = 0; i < count * network->hidden.outputs; i++)
        network->unit_gradients[i] *= network->units[i] > 0 ? boost : 0;
    dense_backward(&network->hidden, adam->parameters, network->inputs, network->unit_gradients,
                   count, adam->gradients, NULL);
    adam_step(adam, problem->rate);
}

/* `order` holds the training rows and then the fold's. */
static void train_and_test(const struct problem *problem, struct network *network, uint32_t *order,
                           size_t training, struct cut *cuts) {
    const size_t batch = problem->settings->batch;
    const size_t outputs = network->output.outputs;
    dense_randomize(&network->hidden, network->adam.parameters, &network->random);
    dense_randomize(&network->output, network->adam.parameters, &network->random);
    for (size_t k = 0; k < outputs; k++) {
        const size_t before = cuts[network->first_cut + k].before;
        network->adam.parameters[network->output.biases + k] =
            (float)log(((double)(problem->count - before) + 0.5) / ((double)before + 0.5));
    }
    for (size_t epoch = 0; epoch < problem->settings->epochs; epoch++) {
        random_shuffle(&network->random, order, training);
        for (size_t first = 0; first < training; first += batch)
            train_batch(problem, network, order + first,
                        training - first < batch ? training - first : batch);
    }
    for (size_t first = training; first < problem->count; first += batch) {
        const size_t count = problem->count - first < batch ? problem->count - first : batch;
        forward(problem, network, order + first, count, false);
        for (size_t i = 0; i < count * outputs; i++) {
            const size_t cut = network->first_cut + i % outputs;
            if ((network->logits[i] > 0) !=
                (cut < problem->cuts_passed[order[first + i / outputs]])) {
#pragma omp atomic
                cuts[cut].errors++;
            }
        }
    }
}

static bool run_fold(const struct problem *problem, size_t task, uint64_t seed, struct cut *cuts) {
    const struct confusion_settings *settings = problem->settings;
    const size_t fold = task % settings->folds;
    const size_t outputs = settings->separate ? 1 : settings->cuts;
    const size_t batch = settings->batch < problem->count ? settings->batch : problem->count;
    size_t parameters = 0;
    struct network network = {.first_cut = task / settings->folds,
                              .random = random_stream(seed, "confusion", "", task)};
    network.hidden = dense_add(problem->width, settings->hidden, &parameters);
    network.output = dense_add(settings->hidden, outputs, &parameters);
    network.inputs =
        calloc(batch * (problem->width + 2 * settings->hidden + outputs) + 1, sizeof(float));
    uint32_t *order = calloc(problem->count + 1, sizeof *order);
    const bool ready =
        adam_create(parameters, &network.adam) == STATUS_OK && network.inputs && order;
    if (ready) {
        network.units = network.inputs + batch * problem->width;
        network.unit_gradients = network.units + batch * settings->hidden;
        network.logits = network.unit_gradients + batch * settings->hidden;
        size_t training = 0;
        for (size_t row = 0, end = problem->count; row < problem->count; row++)
            order[row % settings->folds == fold ? --end : training++] = (uint32_t)row;
        train_and_test(problem, &network, order, training, cuts);
    }
    adam_free(&network.adam);
    free(network.inputs);
    free(order);
    return ready;
}

/* To mean 0 and deviation 1/2, as a fair 0 or 1 has. Centred, a change of variance is learnt fast.
 */
static void scale_features(const struct rows *rows, float *features) {
    for (size_t k = 0; k < rows->width; k++) {
        const struct scaling scaling =
            standardize_measure(rows->values + k, rows->count, rows->width);
        for (size_t row = 0; row < rows->count && !scaling.constant; row++)
            features[row * rows->width + k] =
                (float)((rows_at(rows, row)[k] - scaling.center) / scaling.spread / 2);
    }
}

/* Evenly spaced among the distinct values, so that a logarithmic grid is searched as finely at its
 * low end as at its high one. */
static void place_cuts(const double *control, size_t rows, size_t count, struct cut *cuts) {
    size_t gaps = 0;
    for (size_t row = 1; row < rows; row++)
        gaps += control[row] > control[row - 1];
    for (size_t k = 0, row = 0, passed = 0; k < count; k++) {
        /* `row` becomes the first of the distinct value that follows the cut. */
        for (; passed <= (k + 1) * gaps / (count + 1) && row < rows; passed++)
            for (const double value = control[row]; row < rows && control[row] == value;)
                row++;
        const double share = (double)((k + 1) * gaps % (count + 1)) / (double)(count + 1);
        const double below = control[row - 1];
        cuts[k] = (struct cut){row < rows ? below + share * (control[row] - below) : below, row, 0};
    }
}

enum status confusion_curve(const struct rows *rows, const double *control,
                            const struct confusion_settings *settings, struct random *random,
                            struct cut *cuts) {
    const double usual_rate = fmin(fmax(0.3 / (double)rows->width, 0.001), 0.01);
    const struct problem problem = {settings,
                                    rows->count,
                                    rows->width,
                                    isnan(settings->rate) ? usual_rate : settings->rate,
                                    calloc(rows->count * rows->width + 1, sizeof(float)),
                                    calloc(rows->count, sizeof(uint32_t))};
    bool ready = problem.features && problem.cuts_passed;
    if (ready) {
        scale_features(rows, problem.features);
        place_cuts(control, rows->count, settings->cuts, cuts);
        for (size_t row = 0, k = 0; row < rows->count; row++) {
            while (k < settings->cuts && cuts[k].before <= row)
                k++;
            problem.cuts_passed[row] = (uint32_t)k;
        }
        const uint64_t seed = random_bits(random);
        const size_t tasks = settings->folds * (settings->separate ? settings->cuts : 1);
#pragma omp parallel for schedule(dynamic) reduction(&& : ready)
        for (size_t task = 0; task < tasks; task++)
            ready = ready && run_fold(&problem, task, seed, cuts);
    }
    free(problem.features);
    free(problem.cuts_passed);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}
