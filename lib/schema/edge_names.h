/* Private to edge_table.c: what must be checked in the names of nodes, because any text is a name.
 */
#pragma once

#include "schema/edge_layout.h"

/* The empty label comes first, so that in a table of one graph node v has label v + 1. */
enum { NO_TARGET = 0 };

/* Fails on rows that are probably no edges, unless the user has `told` what the first row is. Gives
 * each node one name, and adds those that the file declares. The columns share their labels. */
void edge_names_settle(const struct edge_layout *layout, struct column *source,
                       struct column *target, bool told);
