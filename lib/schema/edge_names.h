/* Private to edge_table.c: what must be checked in the names of nodes, because any text is a name.
 */
#pragma once

#include "schema/edge_table.h"

/* The empty label comes first, so that in a table of one graph node v has label v + 1. */
enum { NO_TARGET = 0 };

/* Fails on rows that are probably no edges. Returns whether it changed names in some rows. */
bool edge_names_settle(const struct edge_table *edges);
