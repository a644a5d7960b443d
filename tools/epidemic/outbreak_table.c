#include "outbreak_table.h"

#include <math.h>
#include <stdlib.h>

void put_outbreak_reports(struct output *output, double every, double until, const char *keys,
                          uint32_t nodes, const struct outbreak *outbreak,
                          const struct disease *disease) {
    const double last = isnan(until) ? ceil(surveillance_duration(outbreak) / every)
                                     : floor(until / every * (1 + 1e-12));
    if (last >= MOST_REPORTS)
        cli_fail("a run has more rows than the limit of %d; give a larger --every", MOST_REPORTS);
    const size_t count = (size_t)last + 1;
    struct report *reports = cli_allocate(count, sizeof *reports);
    surveillance_reports(outbreak, every, count, reports);
    struct output cells = {0};
    put_reals(&cells, (double[]){disease->rate, disease->gamma}, 2);
    char *rates = output_take_cells(&cells);
    for (size_t i = 0, cases = 0, recoveries = 0; i < count; i++) {
        cases += reports[i].cases;
        recoveries += reports[i].recoveries;
        put_cells(output, keys);
        put_real(output, (double)i * every);
        put_count(output, nodes - outbreak->immune - cases);
        put_count(output, cases - recoveries);
        put_count(output, outbreak->immune + recoveries);
        put_count(output, reports[i].cases);
        put_cells(output, rates);
        end_row(output);
    }
    free(rates);
    free(reports);
}

void put_outbreak_summary(struct output *output, const char *keys, uint32_t nodes, double branching,
                          const struct outbreak *outbreak, const struct disease *disease) {
    struct peak peak;
    cli_check(surveillance_peak(outbreak, &peak));
    const double r0 = outbreak_r0(disease->rate, disease->gamma, branching);
    put_cells(output, keys);
    put_count(output, nodes);
    put_count(output, outbreak->size);
    put_count(output, peak.infected);
    put_reals(
        output,
        (double[]){peak.time, surveillance_duration(outbreak), disease->rate, disease->gamma, r0},
        5);
    end_row(output);
}
