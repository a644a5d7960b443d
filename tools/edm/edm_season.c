#include "edm_season.h"

struct panel edm_panel(const struct edm_table *data, size_t group, struct picks series,
                       struct arena *arena) {
    const double **columns = ARENA_TAKE(arena, series.count, const double *);
    cli_check(arena->status);
    for (size_t k = 0; k < series.count; k++)
        columns[k] = data->items[group].raw[series.items[k]];
    const struct panel panel =
        panel_create(data->items[group].problem.layout, columns, series.count, arena);
    cli_check(arena->status);
    return panel;
}

struct season edm_season(const struct edm_table *data, size_t group, const struct panel *panel,
                         double period, size_t harmonics) {
    if (!isnan(period))
        return season_of_period(period, harmonics);
    struct season season;
    cli_check(season_find(panel, &season));
    if (season.count)
        cli_note("allowed for a shared cycle of %.4g rows%s", 1 / season.frequencies[0],
                 groups_describe(&data->groups, group));
    return season;
}

void edm_check_period(const struct edm_table *data, double period) {
    if (data->groups.count == 1 && (double)data->items->problem.layout.rows < 2 * period)
        cli_fail("%s: --period %g needs at least twice as many rows", data->table->path, period);
}
