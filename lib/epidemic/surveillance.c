#include "epidemic/surveillance.h"

#include "num/sort.h"

#include <stdlib.h>

double surveillance_duration(const struct course *course) {
    double last = 0;
    for (size_t i = 0; i < course->count; i++)
        last = course->times[STAGE_RECOVERED][i] > last ? course->times[STAGE_RECOVERED][i] : last;
    return last;
}

/* The first report that is not before this time, or `count` if there is none. */
static inline size_t report_of(double time, double every, size_t count) {
    const double place = time / every < (double)count ? time / every : (double)count;
    const int64_t whole = (int64_t)place;
    return (size_t)whole + ((double)whole < place);
}

void surveillance_reports(const struct course *course, enum stage stage, double every, size_t count,
                          uint32_t *reports) {
    for (size_t i = 0; i < course->count; i++) {
        const size_t report = report_of(course->times[stage][i], every, count);
        if (report < count)
            reports[report]++;
    }
}

/* Reports first .. last, before which so many are infected. */
struct stretch {
    size_t first, last, infected, events;
};

/* The reports in which enough cases arise to match the highest count at the end of any. */
static struct stretch find_stretch(const uint32_t *onsets, const uint32_t *recoveries,
                                   size_t count) {
    size_t highest = 0;
    for (size_t i = 0, infected = 0; i < count; i++) {
        infected = infected + onsets[i] - recoveries[i];
        highest = infected > highest ? infected : highest;
    }
    struct stretch stretch = {.first = count};
    for (size_t i = 0, infected = 0; i < count; i++) {
        if (infected + onsets[i] >= highest)
            stretch = i < stretch.first ? (struct stretch){i, i, infected, 0}
                                        : (struct stretch){stretch.first, i, stretch.infected, 0};
        infected = infected + onsets[i] - recoveries[i];
    }
    for (size_t i = stretch.first; i <= stretch.last; i++)
        stretch.events += (size_t)onsets[i] + recoveries[i];
    return stretch;
}

/* Writes the times of the stretch's cases, then those of its recoveries, and counts the former. */
static size_t list_events(const struct course *course, double every, size_t count,
                          struct stretch stretch, double *times) {
    size_t cases = 0;
    size_t end = stretch.events;
    for (size_t i = 0; i < course->count; i++) {
        const double infection = course->times[STAGE_INFECTIOUS][i];
        const double recovery = course->times[STAGE_RECOVERED][i];
        if (report_of(infection, every, count) - stretch.first <= stretch.last - stretch.first)
            times[cases++] = infection;
        if (report_of(recovery, every, count) - stretch.first <= stretch.last - stretch.first)
            times[--end] = recovery;
    }
    return cases;
}

/* Fine reports show where the peak can be, so that only the events there need sorting. */
enum status surveillance_peak(const struct course *course, double end, struct peak *peak) {
    const size_t count = course->count / 4 + 3;
    const double every = (end > 0 ? end : 1) / (double)(count - 2);
    uint32_t *reports = calloc(2 * count, sizeof *reports);
    if (!reports)
        return STATUS_NO_MEMORY;
    surveillance_reports(course, STAGE_INFECTIOUS, every, count, reports);
    surveillance_reports(course, STAGE_RECOVERED, every, count, reports + count);
    const struct stretch stretch = find_stretch(reports, reports + count, count);
    free(reports);
    double *times = calloc(stretch.events + 1, sizeof *times);
    uint32_t *order = calloc(stretch.events + 1, sizeof *order);
    enum status status = STATUS_NO_MEMORY;
    *peak = (struct peak){0, 0};
    if (times && order) {
        const size_t cases = list_events(course, every, count, stretch, times);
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
