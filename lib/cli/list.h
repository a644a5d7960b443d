/* Comma-separated lists of names, as options take them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct list {
    size_t count;
    char **items;
};

/* Splits at `separator` and trims spaces. NULL or "" gives no items. */
struct list list_split(const char *text, char separator);
void list_free(struct list *list);

/* Whether `name` is an item of a comma-separated list, in any letter case. NULL has no items. */
bool list_has(const char *list, const char *name);

/* A new string of the items with `separator` between them. */
char *list_join(const char *const *items, size_t count, const char *separator);
