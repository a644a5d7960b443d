#include "table/period.h"

#include "cli/options.h"
#include "num/calendar.h"
#include "table/date_part.h"

#include <stdio.h>

struct period {
    uint32_t year;
    int32_t number;
    enum date_unit unit;
    enum week_system spelling; /* the one that is usually written like this */
};

struct date_hints period_hints(const char *name) {
    const bool weeks = strcasestr(name, "week") || strcasestr(name, "yyyyww");
    const bool months = strcasestr(name, "month") || strcasestr(name, "yyyymm");
    const bool mmwr = strcasestr(name, "mmwr") || strncasecmp(name, "epi", 3) == 0;
    return (struct date_hints){weeks    ? DATE_WEEKS
                               : months ? DATE_MONTHS
                                        : DATE_ANY_UNIT,
                               mmwr                      ? WEEKS_MMWR
                               : strcasestr(name, "iso") ? WEEKS_ISO
                                                         : WEEKS_UNKNOWN};
}

/* Takes a number or a month's name, and the word for its unit that may stand before it. */
static const char *take_marked(const char *text, struct date_part *part, enum date_unit *unit) {
    char word[8];
    const size_t length = word_length(text);
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    const enum date_unit marked = list_has("w,wk,week", word) ? DATE_WEEKS
                                  : list_has("m", word)       ? DATE_MONTHS
                                  : list_has("q", word)       ? DATE_QUARTERS
                                                              : DATE_ANY_UNIT;
    text = date_part_take(marked ? date_skip_marks(text + length) : text, part);
    *unit = marked ? marked : part->digits == 0 ? DATE_MONTHS : *unit;
    return text;
}

static bool parse(const char *text, struct date_hints hints, struct period *period) {
    const enum date_unit bare = hints.unit          ? hints.unit
                                : cli_text("weeks") ? DATE_WEEKS
                                                    : DATE_ANY_UNIT;
    enum date_unit unit = DATE_ANY_UNIT;
    struct date_part parts[2];
    text = take_marked(text, &parts[0], &unit);
    if (text && parts[0].digits == 6 && (!*text || strcmp(text, ".0") == 0)) {
        *period =
            (struct period){(uint32_t)parts[0].value / 100, parts[0].value % 100, bare, WEEKS_MMWR};
        return bare && period->year >= 1800 && period->year < 2200;
    }
    if (!text || (*text == '.' && !unit && !hints.unit)) /* 2020.5 is a number */
        return false;
    text = take_marked(date_skip_marks(text), &parts[1], &unit);
    const size_t year = parts[0].digits != 4;
    if (!text || *text || parts[year].digits != 4 || parts[year].value == 0 ||
        parts[!year].digits > (bare == DATE_DAYS ? 3 : 2))
        return false;
    *period = (struct period){(uint32_t)parts[year].value, parts[!year].value,
                              unit   ? unit
                              : bare ? bare
                                     : DATE_MONTHS,
                              unit == DATE_WEEKS ? WEEKS_ISO : WEEKS_UNKNOWN};
    return true;
}

static bool to_day(const struct period *period, enum week_system weeks, int32_t *day) {
    if (period->number < 1)
        return false;
    if (period->unit == DATE_DAYS) {
        *day = calendar_month_start(12 * period->year) + period->number - 1;
        return *day < calendar_month_start(12 * period->year + 12);
    }
    if (period->unit == DATE_WEEKS) {
        const int32_t first_weekday = weeks == WEEKS_MMWR ? 6 : 0;
        *day = calendar_week_end(period->year, period->number, first_weekday);
        return *day <= LAST_DAY && *day < calendar_week_end(period->year + 1, 1, first_weekday);
    }
    const uint32_t month = (uint32_t)(period->number - 1) * (period->unit == DATE_QUARTERS ? 3 : 1);
    *day = calendar_month_start(12 * period->year + month);
    return month < 12;
}

bool period_is(const char *text, struct date_hints hints) {
    struct period period;
    return parse(text, hints, &period) && (period.number <= 53 || period.unit == DATE_DAYS) &&
           (period.unit != DATE_MONTHS || period.number <= 12);
}

static enum week_system choose_weeks(const char *const *texts, size_t count,
                                     struct date_hints hints, const struct period *first) {
    if (cli_text("weeks"))
        return list_has("iso", cli_text("weeks")) ? WEEKS_ISO : WEEKS_MMWR;
    for (size_t i = 0; i < count && !hints.weeks; i++) {
        struct period period;
        int32_t day;
        if (parse(texts[i], hints, &period) &&
            to_day(&period, WEEKS_ISO, &day) != to_day(&period, WEEKS_MMWR, &day))
            return to_day(&period, WEEKS_ISO, &day) ? WEEKS_ISO : WEEKS_MMWR;
    }
    if (!hints.weeks && first->spelling != WEEKS_ISO)
        cli_note("took the weeks for %s; --weeks %s is the other kind",
                 first->spelling ? "the MMWR's, which end on Saturday"
                                 : "ISO's, which end on Sunday",
                 first->spelling ? "iso" : "mmwr");
    return hints.weeks ? hints.weeks : first->spelling ? first->spelling : WEEKS_ISO;
}

const char *period_parse_all(const char *const *texts, size_t count, struct date_hints hints,
                             int32_t *days, size_t *culprit) {
    struct period first = {0};
    enum week_system weeks = WEEKS_UNKNOWN;
    if (count > 0 && parse(texts[0], hints, &first) && first.unit == DATE_WEEKS)
        weeks = choose_weeks(texts, count, hints, &first);
    for (*culprit = 0; *culprit < count; ++*culprit) {
        struct period period;
        if (!parse(texts[*culprit], hints, &period) || period.unit != first.unit)
            return "is not spelt as the times before it";
        if (!to_day(&period, weeks, &days[*culprit]))
            return weeks == WEEKS_ISO    ? "is none of ISO's weeks; see --weeks and --time"
                   : weeks == WEEKS_MMWR ? "is none of the MMWR's weeks; see --weeks and --time"
                   : first.unit == DATE_MONTHS
                       ? "is no month; if these are weeks, give --weeks iso or mmwr"
                       : "is not in the calendar";
    }
    return NULL;
}
