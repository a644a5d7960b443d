/* Numbers, dates, labels and cells against the C library and plain references. */
#include "../check.h"
#include "num/random.h"
#include "table/date.h"
#include "table/labels.h"
#include "table/number.h"
#include "table/split.h"

#include <time.h>

static double any_number(struct random *random, int round) {
    double value = ldexp(random_between(random, -1, 1), (int)random_below(random, 120) - 60);
    const uint64_t bits = random_bits(random);
    if (round % 4 == 0)
        memcpy(&value, &bits, sizeof value);
    if (round % 4 == 1)
        value = nextafter(pow(10, (int)random_below(random, 40) - 20), (double)(bits % 2) * 1e99);
    if (round % 8 == 2)
        value = ldexp((double)(bits >> 44), -(int)random_below(random, 30)); /* many ties */
    return isfinite(value) ? value : 0;
}

static void numbers_agree_with_libc(struct random *random) {
    for (int round = 0; round < 100000; round++) {
        const double value = any_number(random, round);
        char text[NUMBER_ROOM + 1];
        double parsed;
        char expected[64];
        for (int digits = RESULT_DIGITS; digits <= MODEL_DIGITS; digits += 2) {
            *number_format(text, value, digits) = '\0';
            snprintf(expected, sizeof expected, "%.*g", digits, value + 0.0);
            CHECK(strcmp(text, expected) == 0);
        }
        CHECK(number_parse(text, strlen(text), false, &parsed) > NUMBER_MISSING && parsed == value);
        snprintf(expected, sizeof expected, "%.*e", (int)random_below(random, 20), value);
        number_parse(expected, strlen(expected), false, &parsed);
        CHECK(parsed == strtod(expected, NULL));

        const uint64_t count = random_bits(random) >> random_below(random, 64);
        *number_format_count(text, count) = '\0';
        CHECK(strtoull(text, NULL, 10) == count && (text[0] != '0' || count == 0));
    }
}

static void only_numbers_are_numbers(void) {
    const char *others[] = {"1,234", "inf", "1e999", "0x10", "1e", "-", ".", "1 2", "1.2.3", "e5"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        CHECK(!number_is(others[i], false));
    double value;
    CHECK(number_parse("9007199254740993.0", 18, false, &value) && value == 9007199254740992.0);
    CHECK(number_parse("-1,5", 4, true, &value) == NUMBER_FRACTION && value == -1.5);
    CHECK(number_parse("N/A", 3, false, &value) == NUMBER_MISSING && isnan(value));
}

static void dates_agree_with_libc(struct random *random) {
    const char *forms[] = {"%F",       "%Y/%m/%d",  "%Y%m%d",          "%FT%T+01:00",
                           "%d %b %Y", "%B %d, %Y", "%a, %d-%b-%Y %R", "%d.%m.%Y"};
    for (int round = 0; round < 5000; round++) {
        const int32_t day = (int32_t)random_below(random, 400000) - 200000;
        const time_t seconds = (time_t)day * 86400;
        const struct tm *time = gmtime(&seconds);
        char expected[64];
        char text[DATE_SIZE + 1] = {0};
        date_format(text, day);
        strftime(expected, sizeof expected, "%F", time);
        CHECK(strcmp(text, expected) == 0);
        CHECK(date_weekday(day) == (size_t)(time->tm_wday + 6) % 7);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(expected, sizeof expected, forms[round % 8], time);
        int32_t parsed;
        CHECK(date_parse(expected, DATE_DAY_FIRST, &parsed) && parsed == day);
    }
    CHECK(!date_is("1900-02-29") && !date_is("2020-04-31") && !date_is("2020-13-01"));
    CHECK(!date_is("2020-00-01") && !date_is("2020-01-00") && !date_is("0000-01-01"));
    CHECK(!date_is("2021-02-29") && !date_is("2020-13") && !date_is("2020-03-01x"));
}

/* %G-W%V is ISO's week. The MMWR's is that of the Wednesday, counted from its year's first. */
static void weeks_and_months_agree_with_libc(struct random *random) {
    for (int round = 0; round < 5000; round++) {
        const int32_t day = (int32_t)random_below(random, 80000) - 40000;
        const struct tm time = *gmtime(&(time_t){(time_t)day * 86400});
        const struct tm wednesday = *gmtime(&(time_t){(time_t)(day + 3 - time.tm_wday) * 86400});
        char texts[3][32];
        strftime(texts[0], sizeof *texts, "%G-W%V", &time);
        snprintf(texts[1], sizeof *texts, "%d%02d", 1900 + wednesday.tm_year,
                 wednesday.tm_yday / 7 + 1);
        strftime(texts[2], sizeof *texts, "%b %Y", &time);
        const int32_t expected[] = {day + (7 - time.tm_wday) % 7, day + 6 - time.tm_wday,
                                    day + 1 - time.tm_mday};
        const struct date_hints hints[] = {{0}, {DATE_WEEKS, WEEKS_MMWR}, {0}};
        for (size_t i = 0; i < 3; i++) {
            int32_t parsed;
            size_t culprit;
            CHECK(!date_parse_hinted(&(const char *){texts[i]}, 1, hints[i], &parsed, &culprit));
            CHECK(parsed == expected[i]);
        }
    }
}

static void labels_keep_their_ids(void) {
    struct labels labels = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t id = 0; id < 20000; id++) {
            char text[32];
            const int size = snprintf(text, sizeof text, "%0*u", (int)(id % 19), id);
            CHECK(labels_add(&labels, text, (size_t)size) == id);
            CHECK(strcmp(labels_text(&labels, id), text) == 0);
        }
    CHECK(labels_find(&labels, "") == NO_LABEL && labels_add(&labels, "", 0) == 20000);
    labels_free(&labels);
}

/* Numbers, words and long texts are kept in three ways, and a plain search must agree with all. */
static void labels_agree_with_a_search(struct random *random) {
    static char known[3000][24];
    struct labels labels = {0};
    for (int round = 0; round < 3000; round++) {
        char text[24] = {0};
        const size_t size = random_below(random, round % 2 ? 9 : 20);
        const char *letters = round % 3 ? "0000000119" : "00000009:/";
        for (size_t i = 0; i < size; i++)
            text[i] = letters[random_below(random, 10)];
        uint32_t id = 0;
        while (id < labels.count && strcmp(known[id], text) != 0)
            id++;
        CHECK(labels_find(&labels, text) == (id < labels.count ? id : NO_LABEL));
        CHECK(labels_add(&labels, text, size) == id && strcmp(labels_text(&labels, id), text) == 0);
        memcpy(known[id], text, sizeof text);
    }
    labels_free(&labels);
}

static void check_cells(const struct split *split, size_t row, size_t end, char separator) {
    size_t cell = split->rows[row].cell;
    for (size_t start = split->rows[row].byte, at = start; at <= end; at++) {
        if (at < end && split->bytes[at] != separator)
            continue;
        if (at > start || separator != ' ') {
            CHECK(split->cells[cell].start == start && split->cells[cell].size == at - start);
            cell++;
        }
        start = at + 1;
    }
    CHECK(cell == split->rows[row + 1].cell);
}

/* Marks of every density, so that each kind of line end falls on the edges of the chunks. */
static void cells_agree_with_a_scan(struct random *random) {
    struct split split = {0};
    struct buffer text = {0};
    for (int round = 0; round < 3000; round++) {
        const char separator = round % 2 ? ' ' : ',';
        const size_t kinds = round % 3 ? 4 : 3;
        const size_t spread = kinds + random_below(random, 40);
        text.size = 0;
        for (size_t size = random_below(random, 300); text.size < size;) {
            const size_t pick = random_below(random, spread);
            buffer_append(&text, pick < kinds ? &", \n\r"[pick] : "x", 1);
        }
        buffer_append(&text, "\n", 1);
        split_text(&split, &text, separator);
        size_t row = 0;
        for (size_t at = 0; at < text.size; row++) {
            CHECK(row < split.row_count && split.rows[row].byte == at &&
                  split.rows[row].line == row);
            check_cells(&split, row, at + strcspn(text.bytes + at, "\r\n"), separator);
            at += split_line_length(text.bytes + at, text.size - at);
        }
        CHECK(row == split.row_count && split.rows[row].byte == text.size);
    }
    split_free(&split);
    free(text.bytes);
}

int main(void) {
    struct random random = random_stream(1, "test", "", 0);
    numbers_agree_with_libc(&random);
    only_numbers_are_numbers();
    dates_agree_with_libc(&random);
    weeks_and_months_agree_with_libc(&random);
    labels_keep_their_ids();
    labels_agree_with_a_search(&random);
    cells_agree_with_a_scan(&random);
}
