/* What an observer sees of an outbreak that has run. */
#pragma once

#include "epidemic/outbreak.h"

/* The events after the last report, up to and at this one's time. */
struct report {
    uint32_t cases, recoveries;
};

/* The time of the last recovery. */
double surveillance_duration(const struct outbreak *outbreak);

/* Adds the events to `count` zeroed reports, at times 0, every, 2 every, ... */
void surveillance_reports(const struct outbreak *outbreak, double every, size_t count,
                          struct report *reports);

struct peak {
    size_t infected;
    double time;
};

/* The most that were ever infected at once, and when that first was. */
enum status surveillance_peak(const struct outbreak *outbreak, struct peak *peak);
