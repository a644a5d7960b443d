/* The tables of edm-ccm: a curve for each pair, or a row for each. */
#pragma once

#include "edm/ccm.h"
#include "table/output.h"

/* Ends the header row. */
void put_ccm_names(struct output *output, const struct ccm_plan *plan);

/* Writes what ccm_run found, as a summary if the plan has only the ends of the curves. */
void put_ccm_points(struct output *output, const struct ccm_plan *plan,
                    const struct ccm_point *points);
