/* Groups: the rows that share the values of the key columns. */
#pragma once

#include "cli/options.h"
#include "table/output.h"
#include "table/table.h"

#define OPTION_BY(target, keys)                                                                    \
    OPTION_TEXT("by", target, "COLS",                                                              \
                "Columns whose values form the groups, or none (default: those present of " keys   \
                ")")

struct groups {
    size_t key_count;
    struct column **keys;
    size_t count;        /* of groups, in order of first appearance */
    struct labels cells; /* each group's keys, formatted for put_cells */
    size_t *starts;      /* group g has rows[starts[g]] .. rows[starts[g + 1] - 1] */
    uint32_t *rows;      /* in file order within each group */
};

/* Asks for the key columns: those of `by`, or else those of `usual` that the table has and that
 * have no other role. Ask for the other columns first. */
struct groups groups_choose(struct table *table, const char *by, const char *usual);

/* The same for those of another table's keys that this one has. */
struct groups groups_choose_like(struct table *table, const struct groups *other);

/* Forms the groups, after reading. Without keys, all rows form one; no rows form none. */
void groups_form(struct groups *groups, const struct table *table);

/* The same for a table without keys, when its rows need not be listed: `rows` gets only the first.
 */
void groups_form_whole(struct groups *groups, const struct table *table);

static inline size_t groups_size(const struct groups *groups, size_t group) {
    return groups->starts[group + 1] - groups->starts[group];
}

static inline const uint32_t *groups_rows(const struct groups *groups, size_t group) {
    return groups->rows + groups->starts[group];
}

/* The group's keys, for put_cells and random_stream. */
static inline const char *groups_cells(const struct groups *groups, size_t group) {
    return labels_text(&groups->cells, (uint32_t)group);
}

/* A new string for messages, such as " of region Kansas"; empty without keys. */
char *groups_describe(const struct groups *groups, size_t group);

/* A new array: for each group, the one of `other` that agrees in the keys that `other` has, or
 * NO_LABEL. Lacking one of those keys is an error, unless `other` has a single group. */
uint32_t *groups_match(const struct groups *groups, const struct table *table,
                       const struct groups *other, const struct table *other_table);

/* A column of labels, numbered from 0 within each group. */
struct local_ids {
    uint32_t *ids;    /* in the order of the groups' `rows` */
    uint32_t *counts; /* per group */
};

/* Labels among the comma-separated `missing`, unless that is NULL, and then also empty ones, get
 * NO_LABEL. */
struct local_ids groups_renumber(const struct groups *groups, const struct column *column,
                                 const char *missing);

void put_key_names(struct output *output, const struct groups *groups);

/* The keys of one row, which needs no groups to be formed. */
void put_row_keys(struct output *output, const struct groups *groups, size_t row);

/* The same as a new string for put_cells. */
char *row_keys(const struct groups *groups, size_t row);

/* sort_by_value, for the layers that may exit. */
void rows_sort(uint32_t *rows, size_t count, const double *values);
