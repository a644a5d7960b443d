/* Usage: plain_growth NODES STRIDE < EDGES
 * The plain structure rule would take hours at full size. So this follows the links that
 * grow-percolate chose for its first run, and chooses only every STRIDEth itself. It writes each
 * one's number, its own link and the given one, and to standard error the seconds that all would
 * have taken. */
#include "../growth/plain_growth.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { CHOICES = 2 };

/* Advances the stream past the draw that holds this link. */
static void skip(struct plain *plain, struct link link) {
    for (bool source = false, target = false; !source || !target;) {
        source = target = false;
        for (size_t i = 0; i < CHOICES; i++)
            source |= random_below(&plain->random, plain->nodes) == link.source;
        for (size_t i = 0; i < CHOICES; i++)
            target |= random_below(&plain->random, plain->nodes) == link.target;
    }
}

int main(int argc, char **argv) {
    char line[100];
    if (argc != 3 || !fgets(line, sizeof line, stdin))
        return 2;
    const size_t stride = strtoul(argv[2], NULL, 10);
    struct plain plain = plain_start(RULE_STRUCTURE, (uint32_t)strtoul(argv[1], NULL, 10),
                                     random_stream(1, "grow-percolate", "", 1));
    double seconds = 0;
    for (size_t number = 0; fgets(line, sizeof line, stdin); number++) {
        char *rest;
        struct link link = {.source = (uint32_t)strtoul(line + strcspn(line, "\t"), &rest, 10)};
        link.target = (uint32_t)strtoul(rest, NULL, 10);
        if (number % stride == stride / 2) {
            seconds -= omp_get_wtime();
            const struct link own = plain_choose(&plain, CHOICES);
            seconds += omp_get_wtime();
            printf("%zu\t%u\t%u\t%u\t%u\n", number, own.source, own.target, link.source,
                   link.target);
        } else {
            skip(&plain, link);
        }
        plain_add(&plain, link);
    }
    fprintf(stderr, "%f\n", seconds * (double)stride);
    plain_free(&plain);
    return 0;
}
