#include "quantile_rows.h"

#include "num/simd.h"

struct quantile_rows quantile_rows_create(const double *levels, size_t count) {
    const struct quantile_rows rows = {count, .cells = cli_allocate(count, sizeof *rows.cells)};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && levels[i] <= levels[i - 1])
            cli_misuse("--levels: they must rise");
        struct output cell = {0};
        put_real(&cell, levels[i]);
        rows.cells[i] = output_take_cells(&cell);
    }
    return rows;
}

void put_quantile_rows(struct output *output, const struct quantile_rows *rows,
                       struct output *start, const double *values, bool whole) {
    for (size_t i = 0; i < rows->count; i++) {
        buffer_append(&output->buffer, start->buffer.bytes, start->buffer.size);
        put_cells(output, rows->cells[i]);
        put_real(output, values[i]);
        if (rows->is_marked)
            put_count(output, !whole);
        end_row(output);
    }
    start->buffer.size = 0;
}

void quantile_set_fill(struct quantile_set *set, const struct forecast_table *table,
                       const struct forecast *forecast, size_t ahead) {
    set->count = forecast->levels;
    set->levels = cli_reserve(set->levels, &set->capacity, set->count + simd_padded(set->count + 2),
                              sizeof *set->levels);
    set->values = set->levels + set->count;
    for (size_t i = 0; i < set->count; i++) {
        const uint32_t row = forecast->quantile_rows[ahead * set->count + i];
        set->levels[i] = table->quantile->numbers[row];
        set->values[i] = table->value->numbers[row];
    }
}

const char *forecast_value_name(const struct table *table, const char *truth_name) {
    if (truth_name) {
        const bool generic = list_has("cases,value", truth_name);
        const char *other = generic ? table_first_of(table, "cases,value") : NULL;
        return other && table_find(table, truth_name) == NO_FIELD ? other : truth_name;
    }
    if (table_find(table, "cases") != NO_FIELD)
        return "cases";
    const size_t last = table->width - 1;
    return table->names[last - (last > 0 && table_find(table, FRACTIONS_COLUMN) == last)];
}
