#include "pool_table.h"

#include "schema/origins.h"

#include <stdlib.h>

size_t rows_per_week(const struct clock *clock, double step) {
    return is_weekly(clock, step) || (!clock->is_date && list_has("week", clock->name)) ? 1 : 7;
}

struct series_table pool_table_read(struct table *input, struct series_columns columns) {
    const struct series_table table = series_table_read_one(input, columns);
    for (size_t group = 0; group < table.groups.count && table.clock.is_date; group++)
        if (table.items[group].step != 1 && table.items[group].step != 7)
            cli_fail("%s: the dates%s are %g days apart, but this tool needs daily or weekly "
                     "counts; esn-train and trend-predict take any step",
                     input->path, groups_describe(&table.groups, group), table.items[group].step);
    return table;
}

struct pool pool_table_take(const struct series_table *table, const struct series *items,
                            double step) {
    struct series *regions = cli_allocate(table->groups.count, sizeof *regions);
    for (size_t group = 0; group < table->groups.count; group++)
        if (items[group].step == step)
            regions[group] = items[group];
    struct pool pool = {table->groups.count, regions, rows_per_week(&table->clock, step),
                        .dated = table->clock.is_date};
    cli_check(pool_prepare(&pool));
    return pool;
}

void pool_table_release(struct pool *pool) {
    pool_free(pool);
    free((void *)pool->regions);
}

struct earlier_report *pool_table_reports(const struct vintages *vintages, size_t group_count) {
    struct earlier_report *reports = cli_allocate(vintages->count, sizeof *reports);
    for (size_t i = 0; i < vintages->count; i++)
        reports[i] = (struct earlier_report){vintages->last[i], vintages->items + i * group_count};
    return reports;
}
