#include "reservoir_columns.h"

#include "schema/model_table.h"

#include <float.h>
#include <math.h>

/* The numbers that a forecast needs, with their limits. All but the step make the reservoir. */
enum { STEP, NODES, DEGREE, RADIUS, INPUT_SCALE, BIAS, LEAK, SEED, SCALE };
static const struct {
    const char *name;
    double low, high;
} numbers[RESERVOIR_COLUMNS] = {{"step", DBL_MIN, DBL_MAX},
                                {"nodes", 1, ESN_MOST_NODES},
                                {"degree", 0, ESN_MOST_NODES},
                                {"radius", 0, DBL_MAX},
                                {"input_scale", 0, DBL_MAX},
                                {"bias", 0, DBL_MAX},
                                {"leak", 0, 1},
                                {"seed", 0, 0x1p53},
                                {"scale", 0, DBL_MAX}};

/* A spreadsheet may save a seed of this size as 2.02701E+13. Smaller ones are spared the check,
 * which takes as long as a forecast. */
static const size_t SHORTENED_SEED = 100000000;

void put_reservoir_names(struct output *output) {
    for (size_t i = 0; i < RESERVOIR_COLUMNS; i++)
        put_text(output, numbers[i].name);
}

void put_reservoir(struct output *output, double step, const struct reservoir_design *design) {
    const double values[RESERVOIR_COLUMNS] = {step,           (double)design->nodes, design->degree,
                                              design->radius, design->input_scale,   design->bias,
                                              design->leak,   (double)design->seed,  design->scale};
    for (size_t i = 0; i < RESERVOIR_COLUMNS; i++)
        put_exact(output, values[i]);
}

struct reservoir_columns reservoir_columns_ask(struct table *table) {
    struct reservoir_columns columns;
    for (size_t i = 0; i < RESERVOIR_COLUMNS; i++)
        columns.items[i] = table_column(table, numbers[i].name, COLUMN_NUMBER, NULL);
    return columns;
}

void reservoir_columns_check(const struct reservoir_columns *columns, const struct table *table,
                             size_t row) {
    for (size_t i = 0; i < RESERVOIR_COLUMNS; i++)
        model_read_number(table, columns->items[i], row, numbers[i].low, numbers[i].high);
    const struct reservoir_design design = reservoir_columns_design(columns, row, 1);
    if (design.seed < SHORTENED_SEED ||
        (row > 0 && columns->items[SEED]->numbers[row - 1] == (double)design.seed))
        return;
    struct reservoir_design unscaled = design;
    unscaled.scale = NAN;
    struct reservoir reservoir;
    cli_check(reservoir_create(&unscaled, &reservoir));
    if (fabs(reservoir.design.scale - design.scale) > 1e-4 * design.scale)
        table_fail(
            table, row, columns->items[SEED],
            "the model is damaged: this seed does not give the reservoir that 'scale' "
            "describes; a spreadsheet shortens long numbers, so use the file as it was written");
    reservoir_free(&reservoir);
}

static double number(const struct reservoir_columns *columns, size_t row, size_t index) {
    return columns->items[index]->numbers[row];
}

double reservoir_columns_step(const struct reservoir_columns *columns, size_t row) {
    return number(columns, row, STEP);
}

struct reservoir_design reservoir_columns_design(const struct reservoir_columns *columns,
                                                 size_t row, size_t inputs) {
    return (struct reservoir_design){.nodes = (size_t)number(columns, row, NODES),
                                     .inputs = inputs,
                                     .degree = number(columns, row, DEGREE),
                                     .radius = number(columns, row, RADIUS),
                                     .input_scale = number(columns, row, INPUT_SCALE),
                                     .bias = number(columns, row, BIAS),
                                     .leak = number(columns, row, LEAK),
                                     .seed = (size_t)number(columns, row, SEED),
                                     .scale = number(columns, row, SCALE)};
}
