#include "forecast/reservoir.h"

#include "num/random.h"
#include "num/simd.h"

#include <stdlib.h>

bool reservoir_designs_equal(const struct reservoir_design *a, const struct reservoir_design *b) {
    return a->nodes == b->nodes && a->inputs == b->inputs && a->degree == b->degree &&
           a->radius == b->radius && a->input_scale == b->input_scale && a->bias == b->bias &&
           a->leak == b->leak && a->seed == b->seed && a->scale == b->scale;
}

static int compare_sizes(const void *left, const void *right) {
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* Nodes are numbered by rising in-degree. That is the same random graph, and the processor can
 * predict the length of each row. */
static void draw_row_starts(struct random *random, size_t nodes, double degree, size_t *starts) {
    const double probability = fmin(degree / (double)nodes, 1);
    for (size_t row = 1; row <= nodes && probability > 0; row++) {
        double column = random_gap(random, probability);
        for (; column < (double)nodes; starts[row]++)
            column += 1 + random_gap(random, probability);
    }
    qsort(starts, nodes + 1, sizeof *starts, compare_sizes);
    for (size_t row = 0; row < nodes; row++)
        starts[row + 1] += starts[row];
}

static enum status draw_links(const struct reservoir_design *design, struct sparse *links) {
    const size_t nodes = design->nodes;
    struct random random = random_stream(design->seed, "reservoir links", "", 0);
    *links = (struct sparse){.size = nodes, .starts = calloc(nodes + 1, sizeof(size_t))};
    if (!links->starts)
        return STATUS_NO_MEMORY;
    draw_row_starts(&random, nodes, design->degree, links->starts);
    links->columns = malloc((links->starts[nodes] + 1) * sizeof *links->columns);
    links->values = calloc(links->starts[nodes] + 1, sizeof *links->values);
    uint32_t *deck = calloc(nodes + 1, sizeof *deck);
    const bool ready = links->columns && links->values && deck;
    for (size_t node = 0; node < nodes && ready; node++)
        deck[node] = (uint32_t)node;
    for (size_t row = 0; row < nodes && ready; row++)
        for (size_t k = links->starts[row], dealt = 0; k < links->starts[row + 1]; k++, dealt++) {
            const size_t pick = dealt + random_below(&random, nodes - dealt);
            links->columns[k] = deck[pick];
            deck[pick] = deck[dealt];
            deck[dealt] = links->columns[k];
            links->values[k] = random_normal(&random);
        }
    free(deck);
    return ready ? STATUS_OK : STATUS_NO_MEMORY;
}

enum status reservoir_create(const struct reservoir_design *design, struct reservoir *reservoir) {
    const size_t nodes = design->nodes;
    *reservoir =
        (struct reservoir){.design = *design,
                           .input_weights = malloc(nodes * design->inputs * sizeof(double)),
                           .biases = malloc(nodes * sizeof(double))};
    if (!reservoir->input_weights || !reservoir->biases)
        return STATUS_NO_MEMORY;
    enum status status = draw_links(design, &reservoir->links);
    if (status == STATUS_OK && isnan(design->scale)) {
        double radius = 0;
        status = sparse_spectral_radius(&reservoir->links, &radius);
        reservoir->acyclic = radius == 0;
        reservoir->design.scale = radius > 0 ? design->radius / radius : design->radius;
    }
    if (status != STATUS_OK)
        return status;
    for (size_t k = 0; k < reservoir->links.starts[nodes]; k++)
        reservoir->links.values[k] *= reservoir->design.scale;

    struct random random = random_stream(design->seed, "reservoir inputs", "", 0);
    for (size_t node = 0; node < nodes; node++)
        reservoir->biases[node] = design->bias * random_between(&random, -1, 1);
    for (size_t i = 0; i < nodes * design->inputs; i++)
        reservoir->input_weights[i] = design->input_scale * random_between(&random, -1, 1);
    return STATUS_OK;
}

void reservoir_free(struct reservoir *reservoir) {
    sparse_free(&reservoir->links);
    free(reservoir->input_weights);
    free(reservoir->biases);
}

enum status reservoir_run_create(const struct reservoir *reservoir, size_t lanes,
                                 struct reservoir_run *run) {
    const size_t size = reservoir->design.nodes * lanes;
    *run = (struct reservoir_run){.reservoir = reservoir,
                                  .lanes = lanes,
                                  .input = calloc(reservoir->design.inputs * lanes, sizeof(double)),
                                  .state = calloc(size, sizeof(double)),
                                  .spare = calloc(size, sizeof(double))};
    return run->input && run->state && run->spare ? STATUS_OK : STATUS_NO_MEMORY;
}

void reservoir_run_free(struct reservoir_run *run) {
    free(run->input);
    free(run->state);
    free(run->spare);
}

/* A r + Win u + b. `lanes` is a constant at each call, so the sums stay in registers. */
KERNEL void sum_inputs(const struct reservoir_run *run, size_t lanes, double *restrict drive) {
    const struct reservoir *reservoir = run->reservoir;
    const struct sparse links = reservoir->links;
    for (size_t i = 0; i < reservoir->design.inputs; i++) {
        const double *weights = reservoir->input_weights + i * links.size;
        const double *input = run->input + i * lanes;
        for (size_t node = 0; node < links.size; node++)
            for (size_t lane = 0; lane < lanes; lane++)
                drive[node * lanes + lane] =
                    (i == 0 ? reservoir->biases[node] : drive[node * lanes + lane]) +
                    weights[node] * input[lane];
    }
    for (size_t node = 0, k = 0; node < links.size; node++)
        for (; k != links.starts[node + 1]; k++)
            simd_add_scaled(drive + node * lanes, links.values[k],
                            run->state + links.columns[k] * lanes, lanes);
}

VECTORIZED void reservoir_step(struct reservoir_run *run) {
    const size_t size = run->reservoir->design.nodes * run->lanes;
    const double leak = run->reservoir->design.leak;
    double *next = run->spare;
    if (run->lanes == 1)
        sum_inputs(run, 1, next);
    else
        sum_inputs(run, RESERVOIR_LANES, next);
    simd_tanh(next, size);
    if (leak != 1)
        for (size_t i = 0; i < size; i++)
            next[i] = (1 - leak) * run->state[i] + leak * next[i];
    run->spare = run->state;
    run->state = next;
}

/* Four partial sums, so that additions overlap. */
double reservoir_read_out(const double *readout, const double *state, size_t nodes, size_t lanes) {
    double sums[4] = {0};
    size_t node = 0;
    for (; node + 4 <= nodes; node += 4)
        for (size_t i = 0; i < 4; i++)
            sums[i] += readout[node + i] * state[(node + i) * lanes];
    for (size_t i = 0; node + i < nodes; i++)
        sums[i] += readout[node + i] * state[(node + i) * lanes];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
