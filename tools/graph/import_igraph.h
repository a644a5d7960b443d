/* The formats that igraph reads. In a build without it, they end the tool with a message. */
#pragma once

#include "imported_graph.h"

enum igraph_format { IGRAPH_GML, IGRAPH_GRAPHML, IGRAPH_PAJEK, IGRAPH_DL, IGRAPH_LGL };

/* A node is called by its name, label or id: the first that all nodes have and no two share.
 * `weight` and `time` name attributes of the edges; NULL takes a usual one if there is one. */
struct imported_graph import_with_igraph(const struct document *document, enum igraph_format format,
                                         const char *weight, const char *time);
