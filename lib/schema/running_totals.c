#include "schema/running_totals.h"

#include "cases/clean.h"
#include "schema/words.h"

static bool has(const struct table *table, const char *name) {
    return table_find(table, name) != NO_FIELD;
}

void running_totals_refuse_layout(const struct table *table) {
    const bool times =
        has(table, "state") && has(table, "fips") && has(table, "cases") && has(table, "deaths");
    const bool hopkins = has(table, "Province/State") || has(table, "Province_State");
    if ((times || hopkins) && !cli_given("incident"))
        cli_fail("%s: files from %s hold running totals; covid-clean turns them into new cases. If "
                 "these are new cases already, give --incident",
                 table->path, times ? "the New York Times" : "Johns Hopkins");
}

void running_totals_refuse(const struct table *table, const char *name, const struct series *items,
                           size_t count) {
    const bool named = has_word(name, CUMULATIVE_WORDS) && !has_word(name, NEW_WORDS);
    struct changes changes = {0};
    for (size_t i = 0; i < count && !cli_given("incident"); i++)
        if (named || items[i].length >= TOTALS_FEWEST_ROWS)
            clean_count_changes(&items[i], &changes);
    const size_t moves = changes.falls + changes.rises;
    if (changes.rises >= (named ? 1 : TOTALS_FEWEST_RISES) &&
        100 * changes.falls <=
            (named ? NAMED_MOST_FALLS_PERCENT : TOTALS_MOST_FALLS_PERCENT) * moves)
        cli_fail("%s: '%s' falls in only %zu of %zu changes, so it holds running totals; "
                 "covid-clean --cumulative turns them into new cases. If these are new cases "
                 "already, give --incident",
                 table->path, name, changes.falls, moves);
}
