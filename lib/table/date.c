#include "table/date.h"

#include "cli/options.h"
#include "table/date_part.h"
#include "table/number.h"

#include <ctype.h>
#include <stdlib.h>

static const char *skip_weekday(const char *text) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday",    NULL};
    const size_t length = word_length(text);
    return word_number(text, length, weekdays) ? text + length + strspn(text + length, ", ") : text;
}

static bool ends_or_has_time(const char *rest) {
    if (*rest == '\0')
        return true;
    const size_t gap = strspn(rest, " ,T");
    const size_t hour = strspn(rest + gap, "0123456789");
    return gap > 0 && hour > 0 && hour <= 2 && rest[gap + hour] == ':';
}

/* Of a date and time such as 202106011830, with or without seconds: the second of the day. Else -1.
 */
static int packed_clock(const char *text) {
    const size_t size = strspn(text, "0123456789");
    if (text[size] || (size != 12 && size != 14))
        return -1;
    const int clock = (int)strtol(text + 8, NULL, 10) * (size == 12 ? 100 : 1);
    const bool valid = clock <= 240000 && clock / 100 % 100 < 60 && clock % 100 < 60;
    return valid ? clock / 10000 * 3600 + clock / 100 % 100 * 60 + clock % 100 : -1;
}

static bool split_parts(const char *text, struct date_part parts[3]) {
    char date[9] = {0};
    if (packed_clock(text) >= 0)
        text = memcpy(date, text, 8);
    text = date_part_take(skip_weekday(text), &parts[0]);
    if (text && parts[0].digits == 8) {
        const int packed = parts[0].value;
        parts[0] = (struct date_part){packed / 10000, 4};
        parts[1] = (struct date_part){packed / 100 % 100, 2};
        parts[2] = (struct date_part){packed % 100, 2};
    } else {
        for (int i = 1; i < 3 && text; i++)
            text = date_part_take(date_skip_marks(text), &parts[i]);
    }
    return text && ends_or_has_time(text);
}

static bool to_day(struct date_part year, struct date_part month, struct date_part day,
                   int32_t *result) {
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits < 1 ||
        day.digits > 2)
        return false;
    if (year.digits == 2)
        year.value += year.value < 69 ? 2000 : 1900;
    return year.value > 0 && month.value > 0 && month.value <= 12 &&
           date_from_parts((uint32_t)year.value, (uint32_t)month.value, day.value, result);
}

bool date_parse(const char *text, enum date_order order, int32_t *day) {
    struct date_part parts[3];
    if (!split_parts(text, parts))
        return false;
    if (parts[0].digits == 0)
        order = DATE_MONTH_FIRST;
    else if (parts[0].digits == 4)
        order = DATE_YEAR_FIRST;
    else if (parts[1].digits == 0 && order == DATE_MONTH_FIRST)
        order = DATE_DAY_FIRST;
    if (order == DATE_YEAR_FIRST)
        return to_day(parts[0], parts[1], parts[2], day);
    return order == DATE_DAY_FIRST ? to_day(parts[2], parts[1], parts[0], day)
                                   : to_day(parts[2], parts[0], parts[1], day);
}

double date_clock(const char *text) {
    const char *clock = strchr(text, ':');
    if (!clock)
        return fmax(packed_clock(text), 0) / SECONDS_PER_DAY;
    for (int digits = 0; digits < 2 && clock > text && isdigit((unsigned char)clock[-1]); digits++)
        clock--;
    char *end;
    double hours = (double)strtol(clock, &end, 10);
    double seconds = 60 * (double)strtol(end + (*end == ':'), &end, 10);
    seconds += *end == ':' ? (double)strtol(end + 1, &end, 10) : 0;
    end += strspn(end, ".0123456789 ");
    if (list_has("am,pm", end))
        hours = fmod(hours, 12) + (tolower((unsigned char)*end) == 'p' ? 12 : 0);
    if (*end == '+' || *end == '-') {
        const char *sign = end;
        const double zone = (double)strtol(sign + 1, &end, 10);
        const double minutes = end - sign > 3
                                   ? 60 * floor(zone / 100) + fmod(zone, 100)
                                   : 60 * zone + (double)strtol(end + (*end == ':'), NULL, 10);
        seconds -= (*sign == '+' ? 60 : -60) * minutes;
    }
    const double share = (3600 * hours + seconds) / SECONDS_PER_DAY;
    return fabs(share) < 2 ? share : 0;
}

static bool is_day(const char *text) {
    int32_t day;
    return date_parse(text, DATE_DAY_FIRST, &day) || date_parse(text, DATE_MONTH_FIRST, &day) ||
           date_parse(text, DATE_YEAR_FIRST, &day);
}

bool date_is(const char *text) {
    return is_day(text) || period_is(text, (struct date_hints){0});
}

/* Only the first letter matters, so that dd/mm/yyyy and %d/%m/%Y work as well as dmy. */
static enum date_order requested_order(const char *format) {
    const char *letter = strpbrk(format, "dmyDMY");
    if (!letter || strlen(format) < 3 || !strpbrk(format, "yY"))
        cli_misuse("--date-format: '%s' is not one of dmy, mdy, ymd", format);
    const int first = tolower((unsigned char)*letter);
    return first == 'd' ? DATE_DAY_FIRST : first == 'm' ? DATE_MONTH_FIRST : DATE_YEAR_FIRST;
}

/* How many of the texts, from the first, can be read in this order. */
static size_t parse_in_order(const char *const *texts, size_t count, enum date_order order,
                             int32_t *days) {
    size_t done = 0;
    while (done < count && date_parse(texts[done], order, &days[done]))
        done++;
    return done;
}

static const char *complain(const char *text, const char *if_date) {
    if (is_day(text))
        return if_date;
    if (period_is(text, (struct date_hints){.unit = DATE_WEEKS}))
        return "is not a date; if it is a year and a week, give --weeks iso or mmwr";
    if (strspn(text, "0123456789") == 5 && (!text[5] || text[5] == '.'))
        return "looks like a spreadsheet's day number; format the column as dates and save again";
    return "is not a date";
}

const char *date_parse_all(const char *const *texts, size_t count, int32_t *days, size_t *culprit) {
    return date_parse_hinted(texts, count, (struct date_hints){0}, days, culprit);
}

const char *date_parse_hinted(const char *const *texts, size_t count, struct date_hints hints,
                              int32_t *days, size_t *culprit) {
    if (count > 0 && !is_day(texts[0]) && period_is(texts[0], hints))
        return period_parse_all(texts, count, hints, days, culprit);
    const char *format = cli_text("date-format");
    if (format) {
        *culprit = parse_in_order(texts, count, requested_order(format), days);
        return *culprit == count ? NULL : complain(texts[*culprit], "does not fit --date-format");
    }
    /* Dates that lead with their year need no second reading. */
    for (*culprit = 0; *culprit < count && strspn(texts[*culprit], "0123456789") == 4;)
        ++*culprit;
    if (*culprit == count && parse_in_order(texts, count, DATE_YEAR_FIRST, days) == count)
        return NULL;
    const size_t month_first = parse_in_order(texts, count, DATE_MONTH_FIRST, days);
    const size_t day_first = parse_in_order(texts, count, DATE_DAY_FIRST, days);
    if (day_first < count) {
        *culprit = day_first > month_first ? day_first : month_first;
        if (parse_in_order(texts, count, DATE_MONTH_FIRST, days) == count)
            return NULL;
        return complain(texts[*culprit], "has day, month and year in another order than the "
                                         "dates before it; mend it, or see --date-format");
    }
    /* Nobody writes the month first with dots. */
    for (*culprit = 0; *culprit < count && month_first == count; ++*culprit) {
        const char *text = texts[*culprit];
        int32_t other;
        if (date_parse(text, DATE_MONTH_FIRST, &other) && other != days[*culprit] &&
            text[strspn(text, "0123456789")] != '.')
            return "could be day or month first, and no other date settles it; give "
                   "--date-format dmy or mdy";
    }
    return NULL;
}

int32_t date_option(const char *option, const char *text) {
    int32_t day = 0;
    size_t culprit;
    if (date_parse_all(&text, 1, &day, &culprit))
        cli_misuse("--%s: '%s' is not a clear date; write it as 2020-03-01", option, text);
    return day;
}

double time_option(const char *option, const char *text, bool is_date) {
    if (is_date)
        return date_option(option, text) + date_clock(text);
    double number;
    if (number_parse(text, strlen(text), false, &number) <= NUMBER_MISSING)
        cli_misuse("--%s: '%s' is not a number, as the times are", option, text);
    return number;
}

char *date_format(char *text, int32_t day) {
    const uint32_t month = calendar_month_of(day);
    const uint32_t pairs[] = {month / 1200 % 100, month / 12 % 100, month % 12 + 1,
                              (uint32_t)calendar_day_of_month(day)};
    static const size_t places[] = {0, 2, 5, 8};
    text[4] = text[7] = '-';
    for (size_t i = 0; i < 4; i++) {
        text[places[i]] = (char)('0' + pairs[i] / 10);
        text[places[i] + 1] = (char)('0' + pairs[i] % 10);
    }
    return text + DATE_SIZE;
}
