/* What edm-simplex, edm-smap and edm-multiview share: options, the sweep over groups, dimensions
 * and horizons, and the tables of predictions and of skill. */
#pragma once

#include "edm/simplex.h"
#include "edm_table.h"

enum { EDM_MOST_LAGS = 1000 };

struct edm_forecast_options {
    struct edm_options table;
    const char *target;
    struct sweep lags, horizons;
    size_t lag;
    bool embedded, each, summary;
};

#define EDM_FORECAST_DEFAULT                                                                       \
    { .table = EDM_OPTIONS_DEFAULT, .horizons = {.text = "1"}, .lag = 1 }

#define OPTION_LAGS(target, help)                                                                  \
    OPTION_SWEEP("dimension", target, 1, EDM_MOST_LAGS, help, .whole = true, .letter = 'E')
#define OPTION_LAG(target) OPTION_COUNT("lag", target, 1, 1e9, "Rows from one lag to the next")
#define OPTION_HORIZONS(target)                                                                    \
    OPTION_SWEEP("horizon", target, -1e9, 1e9, "Rows ahead, or behind if negative", .whole = true)

#define EDM_COLUMNS_HELP                                                                           \
    "Columns to embed (default: the target, or without one the numeric columns)"
#define EDM_FORECAST_OPTIONS(options, columns_help)                                                \
    OPTION_TEXT("columns", &(options)->table.columns, "COLS", columns_help),                       \
        OPTION_TEXT("target", &(options)->target, "COL",                                           \
                    "Column to predict (default: the first of the columns)"),                      \
        OPTION_LAGS(&(options)->lags,                                                              \
                    "Lags of each column (default: the best of 1:10 by simplex skill)"),           \
        OPTION_LAG(&(options)->lag), OPTION_HORIZONS(&(options)->horizons),                        \
        OPTION_FLAG("embedded", &(options)->embedded, "Take the columns as they are, unlagged"),   \
        OPTION_FLAG("each", &(options)->each, "Predict each of the columns from its own lags"),    \
        OPTION_FLAG("standardize", &(options)->table.standardize,                                  \
                    "Scale the embedded columns to one standard deviation"),                       \
        OPTION_LIBRARY(&(options)->table),                                                         \
        OPTION_TEXT("predict", &(options)->table.predict, "ROWS",                                  \
                    "Rows to predict from; none serves itself (default: all)"),                    \
        OPTION_SUMMARY(&(options)->summary, "Write only the skill of each combination"),           \
        EDM_ROW_OPTIONS(&(options)->table)

/* One target of one group, at one dimension and horizon. */
struct edm_case {
    size_t group, target;
    struct picks picks; /* the columns that are embedded */
    size_t lags;        /* 0 until the best is chosen */
    const double **columns;
    struct problem problem;
};

struct edm_forecast {
    struct edm_forecast_options options;
    struct edm_table data;
    size_t count;
    struct edm_case *cases;

    /* Set by the tool. */
    size_t view_size;    /* coordinates that are searched at once; 0 for all */
    bool has_theta;      /* a column of the summary */
    bool shows_theta;    /* and of the predictions */
    size_t coefficients; /* columns c0, c1, ... of the predictions */
};

/* Reads the table, and lists the cases whose library is large enough. */
void edm_forecast_read(struct edm_forecast *forecast, const char *path);

/* The case, with its lags chosen and its coordinates set. Threads may settle different ones. */
const struct edm_case *edm_forecast_settle(const struct edm_forecast *forecast, size_t index);

struct edm_predictions {
    double theta;
    const double *predicted, *variance;
    const double *coefficients; /* 1 + dimension per query, or NULL */
};

/* The keys, and the settings if there are several or they were chosen. */
void put_edm_case_names(struct output *output, const struct edm_forecast *forecast);
void put_edm_case(struct output *output, const struct edm_forecast *forecast,
                  const struct edm_case *item);

void put_edm_header(const struct edm_forecast *forecast);

/* A row per query, or with --summary one row. */
void put_edm_predictions(struct output *output, const struct edm_forecast *forecast,
                         const struct edm_case *item, const struct embedding *embedding,
                         const struct edm_predictions *predictions);
