#include "larc_table.h"

#include "cli/save.h"
#include "reservoir_columns.h"
#include "schema/model_table.h"

#include <math.h>
#include <stdlib.h>

#define FORMAT "larc/1"

static void put_floats(struct output *output, const float *values, size_t count) {
    double *wide = cli_allocate(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = values[i];
    put_vector(output, wide, count);
    free(wide);
}

void larc_table_save(const struct larc_table *table, const char *path) {
    const struct larc_library *library = &table->library;
    const size_t width = esn_model_size(&library->design);
    struct output text = {0};
    put_reservoir_names(&text);
    put_names(&text, "columns,members,dimension,hidden,scales,center,decoder,codes,models,format");
    end_row(&text);
    put_reservoir(&text, table->step, &library->design);
    put_text(&text,
             list_join((const char *const *)table->variables.items, table->variables.count, ","));
    put_count(&text, library->count);
    put_count(&text, library->decoder.first.inputs);
    put_count(&text, library->decoder.first.outputs);
    put_vector(&text, library->scales, LARC_BLOCKS);
    put_vector(&text, library->center, width);
    put_floats(&text, library->decoder.parameters, library->decoder.parameter_count);
    put_floats(&text, library->codes, library->count * library->decoder.first.inputs);
    put_vector(&text, library->members, library->count * width);
    put_text(&text, FORMAT);
    end_row(&text);

    if (strcmp(path, "-") == 0) {
        output_flush(&text);
        return;
    }
    cli_save(path, text.buffer.bytes, text.buffer.size);
    free(text.buffer.bytes);
}

static double *read_vector(const struct table *table, const struct column *column, size_t count) {
    if (count > strlen(column_text(column, 0)))
        table_fail(table, 0, column, "the model is damaged: too short for %zu numbers", count);
    double *values = cli_allocate(count, sizeof *values);
    model_read_vector(table, column, 0, values, count);
    return values;
}

static float *read_floats(const struct table *table, const struct column *column, size_t count) {
    double *wide = read_vector(table, column, count);
    float *values = cli_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        if (fabs(wide[i]) > 1e30)
            table_fail(table, 0, column, "the model is damaged: %g is too large", wide[i]);
        values[i] = (float)wide[i];
    }
    free(wide);
    return values;
}

struct larc_table larc_table_read(const char *path) {
    struct table *table = table_open(path);
    model_format_column(table, FORMAT);
    const struct reservoir_columns reservoir = reservoir_columns_ask(table);
    const struct column *names = table_column(table, "columns", COLUMN_TEXT, NULL);
    const struct column *members = table_column(table, "members", COLUMN_NUMBER, NULL);
    const struct column *dimension = table_column(table, "dimension", COLUMN_NUMBER, NULL);
    const struct column *hidden = table_column(table, "hidden", COLUMN_NUMBER, NULL);
    const struct column *scales = table_column(table, "scales", COLUMN_TEXT, NULL);
    const struct column *center = table_column(table, "center", COLUMN_TEXT, NULL);
    const struct column *decoder = table_column(table, "decoder", COLUMN_TEXT, NULL);
    const struct column *codes = table_column(table, "codes", COLUMN_TEXT, NULL);
    const struct column *models = table_column(table, "models", COLUMN_TEXT, NULL);
    table_read(table);
    if (table->rows != 1)
        cli_fail(
            "%s: a library is one row, not %zu; to join libraries, embed their models together",
            table->path, table->rows);
    reservoir_columns_check(&reservoir, table, 0);

    struct larc_table result = {.variables = list_split(column_text(names, 0), ','),
                                .step = reservoir_columns_step(&reservoir, 0)};
    if (result.variables.count == 0)
        table_fail(table, 0, names, "the model is damaged: no name");
    struct larc_library *library = &result.library;
    library->design = reservoir_columns_design(&reservoir, 0, result.variables.count);
    const size_t width = esn_model_size(&library->design);
    library->count = (size_t)model_read_number(table, members, 0, 1, LARC_MOST_NUMBERS);
    library->decoder =
        coder_layout((size_t)model_read_number(table, dimension, 0, 1, LARC_MOST_DIMENSIONS),
                     (size_t)model_read_number(table, hidden, 0, 1, LARC_MOST_HIDDEN), width);
    model_read_vector(table, scales, 0, library->scales, LARC_BLOCKS);
    library->center = read_vector(table, center, width);
    library->decoder.parameters = read_floats(table, decoder, library->decoder.parameter_count);
    library->codes = read_floats(table, codes, library->count * library->decoder.first.inputs);
    library->members = read_vector(table, models, library->count * width);
    table_close(table);
    return result;
}
