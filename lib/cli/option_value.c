#include "cli/option_value.h"

#include "cli/list.h"
#include "cli/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_SWEEP = 1000000 };

static char *choice_names(const struct option_spec *option) {
    size_t count = 0;
    while (option->choices[count])
        count++;
    return list_join(option->choices, count, ", ");
}

static int parse_choice(const struct option_spec *option, const char *text) {
    for (int i = 0; option->choices[i]; i++)
        if (strcasecmp(text, option->choices[i]) == 0)
            return i;
    cli_misuse("--%s: '%s' is not one of %s", option->name, text, choice_names(option));
}

static double parse_number(const struct option_spec *option, const char *text) {
    if (option->word && strcasecmp(text, option->word) == 0)
        return option->word_value;
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number))
        cli_misuse("--%s: '%s' is not a number", option->name, text);
    if ((option->kind == OPTION_KIND_COUNT || option->whole) && number != floor(number))
        cli_misuse("--%s: '%s' is not a whole number", option->name, text);
    if (number < option->low)
        cli_misuse("--%s: %s is below the limit of %.16g", option->name, text, option->low);
    if (number > option->high)
        cli_misuse("--%s: %s is above the limit of %.16g", option->name, text, option->high);
    return number;
}

static void append_range(const struct option_spec *option, const char *text, struct sweep *sweep) {
    struct list parts = list_split(text, ':');
    if (parts.count == 0 || parts.count > 3)
        cli_misuse("--%s: '%s' is not a number, FROM:TO or FROM:TO:STEP", option->name, text);
    const struct option_spec any = {option->name, .low = -INFINITY, INFINITY,
                                    .whole = option->whole};
    const double from = parse_number(option, parts.items[0]);
    const double to = parts.count > 1 ? parse_number(option, parts.items[1]) : from;
    const double step = parts.count > 2 ? parse_number(&any, parts.items[2]) : 1;
    const double steps = parts.count > 1 ? floor((to - from) / step + 1e-9) : 0;
    if (!(steps >= 0) || step == 0)
        cli_misuse("--%s: the range '%s' never reaches its end", option->name, text);
    if (steps + (double)sweep->count >= LONGEST_SWEEP)
        cli_misuse("--%s: more values than the limit of %d", option->name, LONGEST_SWEEP);
    sweep->values = cli_resize(sweep->values, sweep->count + (size_t)steps + 1, sizeof(double));
    sweep->values[sweep->count++] = from;
    for (size_t i = 1; i <= (size_t)steps; i++) {
        /* Rounded, so that 0:1:0.1 holds the very 0.3 that a user would type. */
        char rounded[32];
        const double value = from + (double)i * step;
        snprintf(rounded, sizeof rounded, "%.13g", fabs(value / step) < 1e-9 ? 0 : value);
        sweep->values[sweep->count++] = strtod(rounded, NULL);
    }
    list_free(&parts);
}

static struct sweep parse_sweep(const struct option_spec *option, const char *text) {
    struct sweep sweep = {.text = text};
    struct list items = list_split(text, ',');
    for (size_t i = 0; i < items.count; i++)
        append_range(option, items.items[i], &sweep);
    list_free(&items);
    return sweep;
}

static struct draw parse_draw(const struct option_spec *option, const char *text) {
    const char *mark = strchr(option->argument, ':') && !strstr(text, "..") ? ":" : "..";
    const char *dots = strstr(text, mark);
    char *low = cli_format("%.*s", (int)(dots ? (size_t)(dots - text) : strlen(text)), text);
    const struct draw draw = {parse_number(option, low),
                              parse_number(option, dots ? dots + strlen(mark) : low)};
    free(low);
    if (draw.low > draw.high)
        cli_misuse("--%s: '%s' ends below its start", option->name, text);
    return draw;
}

static struct shard parse_shard(const char *text) {
    const struct option_spec part = {"shard", OPTION_KIND_COUNT, .low = 1, .high = 1e6};
    struct list parts = list_split(text, '/');
    if (parts.count != 2 ||
        parse_number(&part, parts.items[0]) > parse_number(&part, parts.items[1]))
        cli_misuse("--shard: '%s' is not I/N with I from 1 to N", text);
    const struct shard shard = {(size_t)parse_number(&part, parts.items[0]),
                                (size_t)parse_number(&part, parts.items[1])};
    list_free(&parts);
    return shard;
}

void option_value_parse(const struct option_spec *option, const char *text) {
    if (option->kind != OPTION_KIND_FLAG && !*text)
        cli_misuse("--%s: the value is empty", option->name);
    switch (option->kind) {
    case OPTION_KIND_FLAG:
        *(bool *)option->value = true;
        break;
    case OPTION_KIND_COUNT:
        *(size_t *)option->value = (size_t)parse_number(option, text);
        break;
    case OPTION_KIND_REAL:
        *(double *)option->value = parse_number(option, text);
        break;
    case OPTION_KIND_TEXT:
        *(const char **)option->value = text;
        break;
    case OPTION_KIND_CHOICE:
        *(int *)option->value = parse_choice(option, text);
        break;
    case OPTION_KIND_SWEEP:
        *(struct sweep *)option->value = parse_sweep(option, text);
        break;
    case OPTION_KIND_DRAW:
        *(struct draw *)option->value = parse_draw(option, text);
        break;
    case OPTION_KIND_SHARD:
        *(struct shard *)option->value = parse_shard(text);
        break;
    }
}

/* A new string, or NULL if there is no default. */
static char *default_text(const struct option_spec *option) {
    const void *value = option->value;
    switch (option->kind) {
    case OPTION_KIND_COUNT:
        return *(const size_t *)value == UNSET ? NULL : cli_format("%zu", *(const size_t *)value);
    case OPTION_KIND_DRAW: /* these structs start with their defaults */
    case OPTION_KIND_REAL:
        return isnan(*(const double *)value) ? NULL : cli_format("%g", *(const double *)value);
    case OPTION_KIND_SWEEP:
    case OPTION_KIND_TEXT:
        return *(const char *const *)value ? cli_format("%s", *(const char *const *)value) : NULL;
    case OPTION_KIND_CHOICE:
        return *(const int *)value < 0 ? NULL
                                       : cli_format("%s", option->choices[*(const int *)value]);
    default:
        return NULL;
    }
}

char *option_value_describe(const struct option_spec *option) {
    char *choices = option->kind == OPTION_KIND_CHOICE ? choice_names(option) : NULL;
    char *initial = default_text(option);
    char *text =
        cli_format("%s%s%s%s%s%s", option->help, choices ? ": " : "", choices ? choices : "",
                   initial ? " (default " : "", initial ? initial : "", initial ? ")" : "");
    free(choices);
    free(initial);
    return text;
}
