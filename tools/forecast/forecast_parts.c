#include "forecast_parts.h"

static const struct series *series_of(const struct forecast_parts *parts, size_t forecast) {
    const uint32_t own = parts->table->series_of[parts->table->items[forecast].group];
    return own == NO_LABEL ? NULL : &parts->truth->items[own];
}

double parts_step(const struct forecast_parts *parts, size_t forecast) {
    const struct series *series = series_of(parts, forecast);
    return series ? series->step : 1;
}

static double days_per_row(const struct forecast_parts *parts, size_t forecast) {
    const struct forecast_table *table = parts->table;
    return table->days ? table->days->numbers[*table->items[forecast].rows]
                       : parts_step(parts, forecast);
}

static size_t rows_per_part(const struct forecast_parts *parts, size_t forecast) {
    return parts->weekly && days_per_row(parts, forecast) == 1 ? 7 : 1;
}

struct forecast_parts parts_split(const struct forecast_table *table,
                                  const struct series_table *truth, bool weekly) {
    const struct forecast_parts parts = {table, truth, weekly,
                                         cli_allocate(table->count + 1, sizeof(size_t))};
    for (size_t i = 0; i < table->count; i++) {
        const size_t count = table->items[i].length / rows_per_part(&parts, i);
        if (count == 0)
            table_fail(table->table, *table->items[i].rows, NULL,
                       "--weekly needs forecasts of at least 7 days");
        parts.starts[i + 1] = parts.starts[i] + count;
    }
    return parts;
}

struct part parts_at(const struct forecast_parts *parts, size_t forecast, size_t ahead) {
    const struct forecast_table *table = parts->table;
    const size_t count = rows_per_part(parts, forecast);
    const uint32_t *rows = table->items[forecast].rows + ahead * count;
    struct part part = {table->time->numbers[rows[count - 1]],
                        days_per_row(parts, forecast) * (double)count, 0, rows, count};
    if (part.time - table->time->numbers[*rows] != (double)(count - 1))
        table_fail(table->table, *rows, table->time,
                   "--weekly needs each day of the week from here");
    for (size_t i = 0; i < count; i++)
        part.value += table->value->numbers[rows[i]];
    return part;
}

double parts_truth(const struct forecast_parts *parts, size_t forecast, const struct part *part) {
    const struct series *series = series_of(parts, forecast);
    double sum = 0;
    for (size_t i = 0; i < part->count; i++) {
        double observed;
        if (!series || !forecast_truth(parts->table, part->rows[i], series, &observed))
            return NAN;
        sum += observed;
    }
    return sum;
}
