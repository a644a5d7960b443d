#include "cli/list.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <strings.h>

struct list list_split(const char *text, char separator) {
    struct list list = {0};
    size_t capacity = 0;
    for (bool more = text && *text; more;) {
        text += strspn(text, " ");
        const char *end = strchrnul(text, separator);
        int length = (int)(end - text);
        while (length > 0 && text[length - 1] == ' ')
            length--;
        list.items = cli_reserve(list.items, &capacity, list.count + 1, sizeof *list.items);
        list.items[list.count++] = cli_format("%.*s", length, text);
        more = *end != '\0';
        text = end + more;
    }
    return list;
}

void list_free(struct list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

bool list_has(const char *list, const char *name) {
    const size_t length = strlen(name);
    while (list && *list) {
        const char *end = strchrnul(list, ',');
        if ((size_t)(end - list) == length && strncasecmp(list, name, length) == 0)
            return true;
        list = *end ? end + 1 : end;
    }
    return false;
}

char *list_join(const char *const *items, size_t count, const char *separator) {
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            buffer_append(&text, separator, strlen(separator));
        buffer_append(&text, items[i], strlen(items[i]));
    }
    buffer_append(&text, "", 1);
    return text.bytes;
}
