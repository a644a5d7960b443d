#include "epidemic/surveillance.h"

#include "num/sort.h"

#include <stdlib.h>

double surveillance_duration(const struct outbreak *outbreak) {
    double last = 0;
    for (size_t i = 0; i < outbreak->size; i++)
        last = outbreak->recovery[i] > last ? outbreak->recovery[i] : last;
    return last;
}

/* The first report that is not before this time, or `count` if there is none. */
static inline size_t report_of(double time, double every, size_t count) {
    const double place = time / every < (double)count ? time / every : (double)count;
    const int64_t whole = (int64_t)place;
    return (size_t)whole + ((double)whole < place);
}

void surveillance_reports(const struct outbreak *outbreak, double every, size_t count,
                          struct report *reports) {
    for (size_t i = 0; i < outbreak->size; i++) {
        const size_t infected = report_of(outbreak_infection(outbreak, i), every, count);
        const size_t recovered = report_of(outbreak->recovery[i], every, count);
        if (infected < count)
            reports[infected].cases++;
        if (recovered < count)
            reports[recovered].recoveries++;
    }
}

/* Reports first .. last, before which so many are infected. */
struct stretch {
    size_t first, last, infected, events;
};

/* The reports in which enough cases arise to match the highest count at the end of any. */
static struct stretch find_stretch(const struct report *reports, size_t count) {
    size_t highest = 0;
    for (size_t i = 0, infected = 0; i < count; i++) {
        infected = infected + reports[i].cases - reports[i].recoveries;
        highest = infected > highest ? infected : highest;
    }
    struct stretch stretch = {.first = count};
    for (size_t i = 0, infected = 0; i < count; i++) {
        if (infected + reports[i].cases >= highest)
            stretch = i < stretch.first ? (struct stretch){i, i, infected, 0}
                                        : (struct stretch){stretch.first, i, stretch.infected, 0};
        infected = infected + reports[i].cases - reports[i].recoveries;
    }
    for (size_t i = stretch.first; i <= stretch.last; i++)
        stretch.events += (size_t)reports[i].cases + reports[i].recoveries;
    return stretch;
}

/* Writes the times of the stretch's cases, then those of its recoveries, and counts the former. */
static size_t list_events(const struct outbreak *outbreak, double every, size_t count,
                          struct stretch stretch, double *times) {
    size_t cases = 0;
    size_t end = stretch.events;
    for (size_t i = 0; i < outbreak->size; i++) {
        const double infection = outbreak_infection(outbreak, i);
        const double recovery = outbreak->recovery[i];
        if (report_of(infection, every, count) - stretch.first <= stretch.last - stretch.first)
            times[cases++] = infection;
        if (report_of(recovery, every, count) - stretch.first <= stretch.last - stretch.first)
            times[--end] = recovery;
    }
    return cases;
}

/* Fine reports show where the peak can be, so that only the events there need sorting. */
enum status surveillance_peak(const struct outbreak *outbreak, struct peak *peak) {
    const size_t count = outbreak->size / 4 + 3;
    const double every = surveillance_duration(outbreak) / (double)(count - 2);
    struct report *reports = calloc(count, sizeof *reports);
    if (!reports)
        return STATUS_NO_MEMORY;
    surveillance_reports(outbreak, every, count, reports);
    const struct stretch stretch = find_stretch(reports, count);
    free(reports);
    double *times = calloc(stretch.events + 1, sizeof *times);
    uint32_t *order = calloc(stretch.events + 1, sizeof *order);
    enum status status = STATUS_NO_MEMORY;
    *peak = (struct peak){0, 0};
    if (times && order) {
        const size_t cases = list_events(outbreak, every, count, stretch, times);
        for (uint32_t i = 0; i < stretch.events; i++)
            order[i] = i;
        status = sort_by_value(order, stretch.events, times);
        for (size_t i = 0, infected = stretch.infected; i < stretch.events; i++) {
            infected = order[i] < cases ? infected + 1 : infected - 1;
            if (order[i] < cases && infected > peak->infected)
                *peak = (struct peak){infected, times[order[i]]};
        }
    }
    free(times);
    free(order);
    return status;
}
