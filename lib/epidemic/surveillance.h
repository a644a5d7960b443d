/* What an observer sees of an outbreak that has run. */
#pragma once

#include "epidemic/outbreak.h"

/* The time of the last recovery: infinity if the run was cut off before it. */
double surveillance_duration(const struct course *course);

/* Adds the cases that reach a stage to `count` zeroed reports, at times 0, every, 2 every, ... A
 * report has those after the last one, up to and at its own time. */
void surveillance_reports(const struct course *course, enum stage stage, double every, size_t count,
                          uint32_t *reports);

struct peak {
    size_t infected;
    double time;
};

/* The most that were ever infectious at once, and when that first was. No finite time is after
 * `end`. */
enum status surveillance_peak(const struct course *course, double end, struct peak *peak);
