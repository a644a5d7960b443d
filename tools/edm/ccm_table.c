#include "ccm_table.h"

#include "num/ranks.h"

#include <math.h>
#include <stdlib.h>

void put_ccm_names(struct output *output, const struct ccm_plan *plan) {
    put_names(output, "cause,effect,dimension,horizon,size,rho");
    put_text(output, plan->ends_only ? "gain" : "rho_sd");
    if (plan->surrogates)
        put_names(output, plan->ends_only ? "p,q" : "p");
    end_row(output);
}

static void put_point(struct output *output, const struct ccm_plan *plan, size_t pair,
                      const struct ccm_point *point) {
    const struct ccm_effect *effect = &plan->effects[pair % plan->effect_count];
    put_cells(output, plan->keys);
    put_text(output, plan->names[plan->causes[pair / plan->effect_count]]);
    put_text(output, plan->names[effect->column]);
    put_count(output, effect->lags);
    put_real(output, (double)effect->horizon);
    put_count(output, point->size);
    put_real(output, point->rho);
}

static void put_curves(struct output *output, const struct ccm_plan *plan,
                       const struct ccm_point *points, size_t pairs) {
    const size_t length = ccm_curve_length(plan);
    for (size_t i = 0; i < pairs * length; i++) {
        if (!points[i].present)
            continue;
        put_point(output, plan, i / length, &points[i]);
        put_real(output, points[i].rho_sd);
        if (plan->surrogates)
            put_real(output, points[i].p);
        end_row(output);
    }
}

static const struct ccm_point *whole_library(const struct ccm_point *ends) {
    return ends + ends[1].present;
}

static void put_summary(struct output *output, const struct ccm_plan *plan,
                        const struct ccm_point *points, size_t pairs) {
    double *p = cli_allocate(2 * pairs, sizeof *p);
    double *q = p + pairs;
    size_t tests = 0;
    size_t at_floor = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        p[pair] = points[2 * pair].present ? whole_library(points + 2 * pair)->p : NAN;
        tests += isnan(p[pair]) ? 0 : 1;
        at_floor += p[pair] * (double)(plan->surrogates + 1) < 1.5;
    }
    cli_check(ranks_benjamini_hochberg(p, pairs, q));
    const size_t enough = 20 * tests - 1;
    if (tests && plan->surrogates < enough && 20 * tests > at_floor * (plan->surrogates + 1))
        cli_note("%zu surrogates are too few for a lone link among %zu pair%s to reach q = 0.05; "
                 "that takes --surrogates %zu",
                 plan->surrogates, tests, plural(tests), enough);
    for (size_t pair = 0; pair < pairs; pair++) {
        const struct ccm_point *ends = points + 2 * pair;
        if (!ends->present)
            continue;
        put_point(output, plan, pair, whole_library(ends));
        put_real(output, whole_library(ends)->rho - ends->rho);
        if (plan->surrogates)
            put_reals(output, (double[]){p[pair], q[pair]}, 2);
        end_row(output);
    }
    free(p);
}

void put_ccm_points(struct output *output, const struct ccm_plan *plan,
                    const struct ccm_point *points) {
    const size_t pairs = plan->cause_count * plan->effect_count;
    size_t lacking = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        const struct ccm_point *first = points + pair * ccm_curve_length(plan);
        lacking += first->present && isnan(first->rho);
    }
    if (lacking)
        cli_note("%zu pair%s had no rho, for too small a library or a constant stretch", lacking,
                 plural(lacking));
    (plan->ends_only ? put_summary : put_curves)(output, plan, points, pairs);
}
