/* Tables of echo state networks, formats esn/1 and esn/2. reservoirs.md lists the columns. */
#pragma once

#include "forecast/esn.h"
#include "reservoir_columns.h"
#include "schema/series_table.h"

/* Writes the header, and returns the cells that describe the series, for put_esn_model. Models
 * without bounds or drivers are written as esn/1. */
const char *put_esn_header(struct output *output, const struct series_table *series,
                           const struct esn_settings *settings);

void put_esn_model(struct output *output, const struct series_table *series, const char *described,
                   size_t group, size_t row, const struct esn_settings *settings,
                   const struct esn_model *model);

enum { ESN_VECTORS = 6, ESN_LABELS = 4 };

/* Reads models a batch at a time. All must forecast the same columns; reservoirs may differ. */
struct esn_table {
    struct table *table;
    struct groups keys; /* for put_key_names and put_row_keys; the groups are not formed */
    struct clock clock;
    struct list variables, drivers;
    const struct column *origin, *format;
    struct reservoir_columns reservoir;
    const struct column *vectors[ESN_VECTORS], *labels[ESN_LABELS]; /* those of esn/2 may be NULL */
};

struct esn_table esn_table_open(const char *path);

/* Reads and checks the next rows. False at the end. */
bool esn_table_next(struct esn_table *models);

/* These may be called from any thread. */
double esn_table_step(const struct esn_table *models, size_t row);
struct reservoir_design esn_table_design(const struct esn_table *models, size_t row);

/* Whether two models have the same reservoir and step. */
bool esn_table_alike(const struct esn_table *models, size_t row, size_t other);

/* Fills a model that was created for the row's design, or a view, which takes no bounds. */
void esn_table_model(const struct esn_table *models, size_t row, struct esn_model *model);
