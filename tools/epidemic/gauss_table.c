#include "gauss_table.h"

static const struct column *named_column(struct table *table, const char *name,
                                         const char *option) {
    const char *usual = option + 2;
    return name || table_find(table, usual) != NO_FIELD
               ? table_column(table, name ? name : usual, COLUMN_NUMBER, option)
               : NULL;
}

static const struct column *next_column(struct table *table, const char *by, const char *role) {
    for (size_t field = 0; field < table->width; field++)
        if (*table->names[field] && !table_is_taken(table, field) &&
            !list_has(by ? by : SERIES_KEYS, table->names[field]) &&
            table_is_numeric(table, field)) {
            cli_note("took column '%s' as %s", table->names[field], role);
            return table_column_at(table, field, COLUMN_NUMBER);
        }
    table_fail_header(table, "two columns of numbers are needed; name them with --x and --y");
}

struct point_table point_table_read(const char *path, const char *x, const char *y,
                                    const char *by) {
    struct table *table = table_open(path);
    struct point_table points = {.x = named_column(table, x, "--x")};
    points.y = named_column(table, y, "--y");
    points.x = points.x ? points.x : next_column(table, by, "x");
    points.y = points.y ? points.y : next_column(table, by, "y");
    points.groups = groups_choose(table, by, SERIES_KEYS);
    table_read(table);
    groups_form(&points.groups, table);
    size_t missing = 0;
    for (size_t row = 0; row < table->rows; row++)
        missing += isnan(points.x->numbers[row] + points.y->numbers[row]) ? 1 : 0;
    if (missing > 0)
        cli_note("left out %zu row%s with a missing value", missing, plural(missing));
    return points;
}

double *point_table_group(const struct point_table *points, size_t group, struct gauss_data *data) {
    const uint32_t *rows = groups_rows(&points->groups, group);
    const size_t size = groups_size(&points->groups, group);
    double *x = cli_resize(NULL, 2 * size, sizeof *x);
    double *y = x + size;
    *data = (struct gauss_data){0, x, y};
    for (size_t i = 0; i < size; i++) {
        x[data->count] = points->x->numbers[rows[i]];
        y[data->count] = points->y->numbers[rows[i]];
        data->count += isnan(x[data->count] + y[data->count]) ? 0 : 1;
    }
    return x;
}

void put_gauss_header(const struct groups *groups, enum gauss_emit emit) {
    static const char *const headers[] = {"mu,sigma,mu_se,sigma_se,loss,status", "x,y,y_fit",
                                          "iteration,mu,sigma,loss"};
    put_key_names(output_standard(), groups);
    put_header(headers[emit]);
}

void put_gauss_parameters(struct output *output, const char *keys, const struct gauss_fit *fit) {
    const double *at = fit->point.at;
    const bool known =
        fmax(fit->mu_error, fit->sigma_error) < at[1] || (!fit->converged && !isnan(fit->mu_error));
    const double values[] = {at[0], at[1], fit->mu_error, fit->sigma_error};
    put_cells(output, keys);
    for (size_t i = 0; i < 4; i++)
        put_real(output, known ? values[i] : NAN);
    put_real(output, fit->point.loss);
    put_text(output, !known ? "unidentified" : fit->converged ? "ok" : "unconverged");
    end_row(output);
}

void put_gauss_curve(struct output *output, const char *keys, const struct gauss_data *data,
                     const struct gauss_fit *fit) {
    for (size_t i = 0; i < data->count; i++) {
        const double fitted = gauss_density(data->x[i], fit->point.at[0], fit->point.at[1]);
        put_cells(output, keys);
        put_reals(output, (double[]){data->x[i], data->y[i], fitted}, 3);
        end_row(output);
    }
}

void put_gauss_trace(struct output *output, const char *keys, const struct trace *trace) {
    for (size_t i = 0; i < trace->count; i++) {
        const struct point *point = &trace->points[i];
        put_cells(output, keys);
        put_reals(output, (double[]){(double)i, point->at[0], point->at[1], point->loss}, 4);
        end_row(output);
    }
}
