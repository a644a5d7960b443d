#include "schema/transform_name.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

const char *const transform_method_names[] = {"average", "local", NULL};

char *transform_name(const struct transform *transform) {
    return cli_format("growth_%s%zu_shift%.15g", transform_method_names[transform->method],
                      transform->window, transform->shift);
}

static bool skip(const char **text, const char *word) {
    const bool found = strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

bool transform_name_parse(const char *name, struct transform *transform) {
    if (!skip(&name, "growth_"))
        return false;
    const bool local = skip(&name, transform_method_names[TRANSFORM_LOCAL]);
    if (!local && !skip(&name, transform_method_names[TRANSFORM_AVERAGE]))
        return false;
    char *end;
    const size_t window = strtoul(name, &end, 10);
    name = end;
    if (!skip(&name, "_shift"))
        return false;
    const double shift = strtod(name, &end);
    *transform = (struct transform){local ? TRANSFORM_LOCAL : TRANSFORM_AVERAGE, window, shift};
    return end > name && !*end && window >= 1 && window <= LONGEST_WINDOW && isfinite(shift);
}

const char *transform_name_find(const struct table *table) {
    struct transform transform;
    for (size_t field = 0; field < table->width; field++)
        if (transform_name_parse(table->names[field], &transform))
            return table->names[field];
    return NULL;
}
