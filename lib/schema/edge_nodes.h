/* For edge_layout.c: which columns of an edge list hold the nodes, and when that is in doubt. */
#pragma once

#include "schema/edge_columns.h"
#include "schema/roles.h"

#define NO_NODE_NAMES TIME_NAMES ",t,timestamp,weight"

static const char *const usual_names[][2] = {{"source", "target"},
                                             {"from", "to"},
                                             {"origin", "dest"},
                                             {"origin", "destination"},
                                             {"src", "dst"},
                                             {"src", "dest"},
                                             {"source", "destination"},
                                             {"node1", "node2"},
                                             {"node_1", "node_2"},
                                             {"node_a", "node_b"},
                                             {"id1", "id2"},
                                             {"id_1", "id_2"},
                                             {"gene1", "gene2"},
                                             {"tf", "target"},
                                             {"regulator", "target"},
                                             {"protein1", "protein2"},
                                             {"sender", "receiver"},
                                             {"home", "work"},
                                             {"FromNodeId", "ToNodeId"},
                                             {"u", "v"},
                                             {"i", "j"}};

enum { USUAL_COUNT = sizeof usual_names / sizeof *usual_names };

/* The first field from `field` on that is no key, time, weight or row index, nor `other`. */
size_t edge_nodes_next_free(const struct table *table, const struct edge_columns *columns,
                            size_t field, size_t other);

/* Swaps two columns of nodes whose names say so, as to_node and from_node do. Such names cannot
 * choose the columns, because from_year and to_year are no nodes. */
void edge_nodes_put_source_first(const struct table *table, size_t *source, size_t *target);

/* A column `source` may say where each row came from. It is in doubt if its words are never
 * targets, and an earlier column than the targets has a claim: by its place, by sharing their
 * labels, or by having more names. */
void edge_nodes_refuse_provenance(const struct table *table, const struct edge_columns *columns,
                                  size_t source, size_t target);

/* The first two columns are the nodes, unless two others plainly share their labels and these do
 * not. Then the file has two readings. */
void edge_nodes_refuse_others(const struct table *table, const struct edge_columns *columns,
                              size_t source);
