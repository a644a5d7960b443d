/* Saving a file, for the few tools that write one besides standard output. */
#pragma once

#include <stddef.h>

/* Writes the bytes beside `path` and renames them into place, so that a full disk or a kill leaves
 * the old file whole. A link is followed, an old file's permissions are kept, and a pipe or a
 * device is simply written to. A failure ends the tool. */
void cli_save(const char *path, const char *bytes, size_t size);
