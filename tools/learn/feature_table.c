#include "feature_table.h"

#include <stdlib.h>

struct feature_table feature_table_choose(struct table *table,
                                          const struct feature_columns *columns) {
    const char *others = cli_format("%s," EMBEDDING_NAMES, columns->by ? columns->by : STATE_KEYS);
    bool *is_control = cli_allocate(table->width, sizeof *is_control);
    for (size_t field = 0; field < table->width; field++)
        is_control[field] = table_is_taken(table, field);
    const struct variables features = roles_variables(table, columns->values, others);
    for (size_t k = 0; k < features.count; k++)
        if (is_control[features.columns[k]->field])
            cli_misuse("--columns: '%s' is the control, so it cannot be a feature",
                       features.columns[k]->name);
    free(is_control);
    if (!columns->values && !features.noted)
        cli_note("took as features %s", variables_describe(&features));
    return (struct feature_table){table, features, groups_choose(table, columns->by, STATE_KEYS),
                                  0};
}

void feature_table_read(struct feature_table *samples) {
    table_read(samples->table);
    variables_refuse_totals(samples->table, &samples->features);
    groups_form(&samples->groups, samples->table);
}

struct rows feature_table_rows(struct feature_table *samples, size_t group, const double *order,
                               uint32_t **kept) {
    const size_t count = groups_size(&samples->groups, group);
    uint32_t *rows = memcpy(cli_allocate(count, sizeof *rows), groups_rows(&samples->groups, group),
                            count * sizeof *rows);
    if (order)
        rows_sort(rows, count, order);
    const double **columns = cli_allocate(samples->features.count, sizeof *columns);
    struct rows matrix = {0};
    for (size_t k = 0; k < samples->features.count; k++) {
        columns[matrix.width] = samples->features.columns[k]->numbers;
        size_t i = 0;
        while (i < count && isnan(columns[matrix.width][rows[i]]))
            i++;
        matrix.width += i < count;
    }
    matrix.values = cli_allocate(count, matrix.width * sizeof(double));
    for (size_t i = 0; i < count && matrix.width > 0; i++) {
        bool complete = true;
        for (size_t k = 0; k < matrix.width; k++) {
            rows_at(&matrix, matrix.count)[k] = columns[k][rows[i]];
            complete &= !isnan(columns[k][rows[i]]);
        }
        rows[matrix.count] = rows[i];
        matrix.count += complete;
    }
    samples->incomplete += count - matrix.count;
    free(columns);
    *kept = rows;
    return matrix;
}

void feature_table_note(const struct feature_table *samples) {
    if (samples->incomplete > 0)
        cli_note("left out %zu row%s with a missing feature", samples->incomplete,
                 plural(samples->incomplete));
}
