/* What edm-granger and edm-ccm share: a group's series as a panel, and their season. */
#pragma once

#include "edm/season.h"
#include "edm_table.h"

#define OPTION_PERIOD(target)                                                                      \
    OPTION_REAL("period", target, 2, 1e6,                                                          \
                "Rows in a seasonal cycle, such as 12 or 52.18 (default: found from the data)")

/* The arrays are the arena's. Fails if memory is short. */
struct panel edm_panel(const struct edm_table *data, size_t group, struct picks series,
                       struct arena *arena);

/* So many harmonics of `period`. If that is NaN, the season that the panel shows, with a note. */
struct season edm_season(const struct edm_table *data, size_t group, const struct panel *panel,
                         double period, size_t harmonics);

/* Fails if the table is one group that is too short for the period, which may be NaN. */
void edm_check_period(const struct edm_table *data, double period);
