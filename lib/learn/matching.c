#include "learn/matching.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The Hungarian method matches the shorter side, the workers, to the longer, the jobs. */
struct problem {
    const double *counts, *sizes;
    size_t classes, clusters;
    bool balanced;
};

struct job {
    double price, slack;
    size_t worker, reached_from; /* workers count from 1; job 0 holds the one being placed */
    bool reached;
};

static double profit(const struct problem *problem, size_t worker, size_t job) {
    const bool by_class = problem->classes <= problem->clusters;
    const size_t class = (by_class ? worker : job) - 1;
    const double count = problem->counts[class * problem->clusters + (by_class ? job : worker) - 1];
    return problem->balanced ? count / problem->sizes[class] : count;
}

/* Finds the cheapest chain of reassignments that frees a job for one more worker. */
static void place_worker(const struct problem *problem, size_t worker, struct job *jobs,
                         size_t count, double *wages) {
    for (size_t j = 0; j <= count; j++) {
        jobs[j].slack = INFINITY;
        jobs[j].reached = false;
    }
    jobs[0].worker = worker;
    size_t at = 0;
    while (jobs[at].worker) {
        jobs[at].reached = true;
        const size_t holder = jobs[at].worker;
        size_t next = 0;
        double least = INFINITY;
        for (size_t j = 1; j <= count; j++) {
            if (jobs[j].reached)
                continue;
            const double cost = -profit(problem, holder, j) - wages[holder] - jobs[j].price;
            if (cost < jobs[j].slack) {
                jobs[j].slack = cost;
                jobs[j].reached_from = at;
            }
            if (jobs[j].slack < least) {
                least = jobs[j].slack;
                next = j;
            }
        }
        for (size_t j = 0; j <= count; j++) {
            wages[jobs[j].worker] += jobs[j].reached ? least : 0;
            *(jobs[j].reached ? &jobs[j].price : &jobs[j].slack) -= least;
        }
        at = next;
    }
    for (; at; at = jobs[at].reached_from)
        jobs[at].worker = jobs[jobs[at].reached_from].worker;
}

/* NaN if memory is short. */
static double best_total(const struct problem *problem) {
    const size_t workers =
        problem->classes < problem->clusters ? problem->classes : problem->clusters;
    const size_t count = problem->classes + problem->clusters - workers;
    struct job *jobs = calloc(count + 1, sizeof *jobs);
    double *wages = calloc(workers + 1, sizeof *wages);
    double total = jobs && wages ? 0 : NAN;
    for (size_t worker = 1; worker <= workers && jobs && wages; worker++)
        place_worker(problem, worker, jobs, count, wages);
    for (size_t j = 1; j <= count && jobs; j++)
        total += jobs[j].worker ? profit(problem, jobs[j].worker, j) : 0;
    free(jobs);
    free(wages);
    return total;
}

enum status matching_agreement(const uint32_t *class_of, const uint32_t *cluster_of, size_t rows,
                               size_t classes, size_t clusters, struct agreement *agreement) {
    double *sizes = calloc(classes * (clusters + 1), sizeof *sizes);
    if (!sizes)
        return STATUS_NO_MEMORY;
    double *counts = sizes + classes;
    for (size_t row = 0; row < rows; row++) {
        sizes[class_of[row]]++;
        if (cluster_of[row] != NO_CLUSTER)
            counts[class_of[row] * clusters + cluster_of[row]]++;
    }
    double largest = 0;
    for (size_t i = 0; i < classes; i++)
        largest = fmax(largest, sizes[i]);
    const double right = best_total(&(struct problem){counts, sizes, classes, clusters, false});
    const double shares = best_total(&(struct problem){counts, sizes, classes, clusters, true});
    *agreement =
        (struct agreement){right / (double)rows, shares / (double)classes, largest / (double)rows};
    free(sizes);
    return isnan(right + shares) ? STATUS_NO_MEMORY : STATUS_OK;
}
