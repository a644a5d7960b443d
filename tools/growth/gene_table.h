/* Tables of a growing network's nodes: their ages, and their sensitivities and damage. */
#pragma once

#include "schema/node_table.h"

/* Each reader sets its own columns. A column `gene` may name the nodes. */
struct gene_table {
    struct node_table nodes;
    const struct column *rank, *sensitivity, *damaged;
};

/* The ranks are in `column`, or if that is NULL in age_rank or rank. */
struct gene_table gene_table_ages(const char *path, const char *column,
                                  const struct edge_table *edges);
struct gene_table gene_table_damage(const char *path, const struct edge_table *edges);

/* A new array of the column's value for each node of one graph. A node without one gets `absent`,
 * and is an error if that is NaN. Any thread may call it. */
double *gene_table_values(const struct gene_table *genes, const struct column *column,
                          const struct edge_table *edges, size_t graph, double absent);
