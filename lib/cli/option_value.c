#include "cli/option_value.h"

#include <stdlib.h>
#include <strings.h>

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
    if (option->kind == OPTION_KIND_COUNT && number != floor(number))
        cli_misuse("--%s: '%s' is not a whole number", option->name, text);
    if (number < option->low)
        cli_misuse("--%s: %s is below the limit of %.16g", option->name, text, option->low);
    if (number > option->high)
        cli_misuse("--%s: %s is above the limit of %.16g", option->name, text, option->high);
    return number;
}

void option_value_parse(const struct option_spec *option, const char *text) {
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
        if (!*text)
            cli_misuse("--%s: the value is empty", option->name);
        *(const char **)option->value = text;
        break;
    case OPTION_KIND_CHOICE:
        *(int *)option->value = parse_choice(option, text);
        break;
    }
}

/* A new string, or NULL if there is no default. */
static char *default_text(const struct option_spec *option) {
    const void *value = option->value;
    switch (option->kind) {
    case OPTION_KIND_COUNT:
        return *(const size_t *)value == UNSET ? NULL : cli_format("%zu", *(const size_t *)value);
    case OPTION_KIND_REAL:
        return isnan(*(const double *)value) ? NULL : cli_format("%g", *(const double *)value);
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
    char *choices = option->choices ? choice_names(option) : NULL;
    char *initial = default_text(option);
    char *text =
        cli_format("%s%s%s%s%s%s", option->help, choices ? ": " : "", choices ? choices : "",
                   initial ? " (default " : "", initial ? initial : "", initial ? ")" : "");
    free(choices);
    free(initial);
    return text;
}
