#include "schema/ids.h"

#include "cli/list.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool roles_is_row_index(const char *name) {
    return !*name || list_has("#,index,...1,rownames,row.names", name) ||
           strncasecmp(name, "Unnamed: ", 9) == 0;
}

bool roles_is_id(const char *name) {
    const size_t length = strlen(name);
    const char *end = name + (length > 2 ? length - 2 : 0);
    return roles_is_row_index(name) ||
           (strncasecmp(name, "id", 2) == 0 && strchr("_ .-", name[2])) ||
           (strcasecmp(end, "id") == 0 &&
            (strchr("_ .-", end[-1]) || (*end == 'I' && islower((unsigned char)end[-1]))));
}
