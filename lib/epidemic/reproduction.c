#include "epidemic/reproduction.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 200 };

static inline double chance(const struct weighted_graph *network, size_t arc, double ratio) {
    const double weight = weight_at(network->weights, arc);
    return weight > 0 ? 1 / (1 + 1 / (ratio * weight)) : 0;
}

enum status reproduction_number(const struct weighted_graph *network, bool directed, double ratio,
                                double *r0) {
    const struct graph *graph = &network->graph;
    double *inward = directed ? calloc(graph->nodes, sizeof *inward) : NULL;
    if (directed && !inward)
        return STATUS_NO_MEMORY;
    for (size_t arc = 0; directed && arc < graph_arcs(graph); arc++)
        inward[graph->neighbors[arc]] += chance(network, arc, ratio);
    double onward = 0;
    double all = 0;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        double sum = 0;
        double pairs = 0;
        for (size_t arc = graph->starts[node]; arc < graph->starts[node + 1]; arc++) {
            pairs += sum * chance(network, arc, ratio);
            sum += chance(network, arc, ratio);
        }
        onward += directed ? inward[node] * sum : 2 * pairs;
        all += sum;
    }
    free(inward);
    *r0 = onward > 0 ? onward / all : 0;
    return STATUS_OK;
}

struct equation {
    const struct weighted_graph *network;
    bool directed;
    double r0, mean_weight;
    enum status status;
};

/* The unknown is the chance of an arc of mean weight, in which R0 is nearly linear. */
static double ratio_at(const struct equation *equation, double unknown) {
    return unknown / (1 - unknown) / equation->mean_weight;
}

static double excess(double unknown, void *context) {
    struct equation *equation = context;
    double r0 = 0;
    if (reproduction_number(equation->network, equation->directed, ratio_at(equation, unknown),
                            &r0) != STATUS_OK)
        equation->status = STATUS_NO_MEMORY;
    return r0 - equation->r0;
}

enum status reproduction_ratio(const struct weighted_graph *network, bool directed, double r0,
                               double *ratio) {
    const size_t arcs = graph_arcs(&network->graph);
    struct equation equation = {network, directed, r0, 0, STATUS_NO_CONVERGENCE};
    for (size_t arc = 0; arc < arcs; arc++)
        equation.mean_weight += weight_at(network->weights, arc) / (double)arcs;
    gsl_set_error_handler_off();
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        return STATUS_NO_MEMORY;
    gsl_function function = {excess, &equation};
    int failed = gsl_root_fsolver_set(solver, &function, 0, 1);
    for (int step = 0; step < MOST_STEPS && !failed && equation.status == STATUS_NO_CONVERGENCE;
         step++) {
        failed = gsl_root_fsolver_iterate(solver);
        if (gsl_root_test_interval(solver->x_lower, solver->x_upper, 0, 1e-12) == 0 &&
            equation.status != STATUS_NO_MEMORY)
            equation.status = STATUS_OK;
    }
    *ratio = ratio_at(&equation, solver->root);
    gsl_root_fsolver_free(solver);
    return equation.status;
}
