/* Ranks models that did not all forecast the same tasks (Cramer et al. 2022, PNAS 119). */
#pragma once

#include <stddef.h>

/* `scores` has a row of `tasks` for each model, with NaN where it made no forecast. For each pair,
 * take the ratio of their mean scores on the tasks that both forecast. A model's skill is the
 * geometric mean of its ratios, that with itself included. A mean of 0 counts as a millionth of
 * the other, and a pair without any error is left out. `pairs` has room for a number per model. */
void ranking_skills(const double *scores, size_t models, size_t tasks, double *skills,
                    double *pairs);
