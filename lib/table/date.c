#include "table/date.h"

#include "cli/options.h"
#include "table/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* Years are counted from 1 March of the year 0, which puts the leap day last and makes months
 * regular. */
enum { SECONDS_PER_DAY = 86400, DAYS_TO_1970 = 719468 };

/* One of the three parts of a date. A month's name has no digits. */
struct part {
    int value;
    int digits;
};

/* The number from 1 of the name that the word abbreviates, or 0. */
static int find_name(const char *word, size_t length, const char *const *names, int count) {
    for (int i = 0; i < count && length >= 3; i++)
        if (strncasecmp(word, names[i], length) == 0)
            return i + 1;
    return 0;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    return length;
}

static const char *skip_weekday(const char *text) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    const size_t length = word_length(text);
    return find_name(text, length, weekdays, 7) ? text + length + strspn(text + length, ", ")
                                                : text;
}

/* Returns the text after the part, or NULL. */
static const char *take_part(const char *text, struct part *part) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *part = (struct part){0};
    for (; isdigit((unsigned char)*text) && part->digits < 9; text++, part->digits++)
        part->value = 10 * part->value + (*text - '0');
    const size_t length = word_length(text);
    if (part->digits > 0) {
        char ending[3] = {0};
        memcpy(ending, text, length == 2 ? 2 : 0);
        return length == 2 && list_has("st,nd,rd,th", ending) ? text + 2 : text;
    }
    part->value = find_name(text, length, months, 12);
    return part->value ? text + length : NULL;
}

static bool ends_or_has_time(const char *rest) {
    if (*rest == '\0')
        return true;
    const size_t gap = strspn(rest, " ,T");
    const size_t hour = strspn(rest + gap, "0123456789");
    return gap > 0 && hour > 0 && hour <= 2 && rest[gap + hour] == ':';
}

static const char *skip_marks(const char *text) {
    while (*text == ' ' || (*text >= ',' && *text <= '/')) /* also - and . */
        text++;
    return text;
}

static bool split_parts(const char *text, struct part parts[3]) {
    text = take_part(skip_weekday(text), &parts[0]);
    if (text && parts[0].digits == 8) {
        const int packed = parts[0].value;
        parts[0] = (struct part){packed / 10000, 4};
        parts[1] = (struct part){packed / 100 % 100, 2};
        parts[2] = (struct part){packed % 100, 2};
    } else {
        for (int i = 1; i < 3 && text; i++)
            text = take_part(skip_marks(text), &parts[i]);
    }
    return text && ends_or_has_time(text);
}

static bool to_day(struct part year, struct part month, struct part day, int32_t *result) {
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits < 1 ||
        day.digits > 2)
        return false;
    if (year.digits == 2)
        year.value += year.value < 69 ? 2000 : 1900;
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool leap = year.value % (year.value % 100 ? 4 : 400) == 0;
    if (year.value < 1 || month.value < 1 || month.value > 12 || day.value < 1 ||
        day.value > lengths[month.value - 1] + (month.value == 2 && leap))
        return false;
    const int years = year.value - (month.value < 3);
    const int from_march = (month.value + 9) % 12;
    *result = 365 * years + years / 4 - years / 100 + years / 400 + (153 * from_march + 2) / 5 +
              day.value - 1 - DAYS_TO_1970;
    return true;
}

bool date_parse(const char *text, enum date_order order, int32_t *day) {
    struct part parts[3];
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
        return 0;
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

bool date_is(const char *text) {
    int32_t day;
    return date_parse(text, DATE_DAY_FIRST, &day) || date_parse(text, DATE_MONTH_FIRST, &day) ||
           date_parse(text, DATE_YEAR_FIRST, &day);
}

/* Only the first letter matters, so that dd/mm/yyyy and %d/%m/%Y work as well as dmy. */
static enum date_order requested_order(void) {
    const char *letter = strpbrk(cli_date_format, "dmyDMY");
    if (!letter || strlen(cli_date_format) < 3 || !strpbrk(cli_date_format, "yY"))
        cli_misuse("--date-format: '%s' is not one of dmy, mdy, ymd", cli_date_format);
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
    if (date_is(text))
        return if_date;
    if (strspn(text, "0123456789") == 5 && (!text[5] || text[5] == '.'))
        return "looks like a spreadsheet's day number; format the column as dates and save again";
    return "is not a date";
}

const char *date_parse_all(const char *const *texts, size_t count, int32_t *days, size_t *culprit) {
    if (cli_date_format) {
        *culprit = parse_in_order(texts, count, requested_order(), days);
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
    const uint32_t quarter_days = 4 * (uint32_t)(day + DAYS_TO_1970) + 3;
    const uint32_t in_century = quarter_days % 146097 | 3;
    const uint32_t fifths = 5 * (in_century % 1461 / 4) + 2;
    const uint32_t from_march = fifths / 153;
    const uint32_t year = 100 * (quarter_days / 146097) + in_century / 1461 + (from_march >= 10);
    const uint32_t pairs[] = {year / 100 % 100, year % 100, (from_march + 2) % 12 + 1,
                              fifths % 153 / 5 + 1};
    static const size_t places[] = {0, 2, 5, 8};
    text[4] = text[7] = '-';
    for (size_t i = 0; i < 4; i++) {
        text[places[i]] = (char)('0' + pairs[i] / 10);
        text[places[i] + 1] = (char)('0' + pairs[i] % 10);
    }
    return text + DATE_SIZE;
}
