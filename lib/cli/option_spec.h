/* How a tool describes itself and its options. */
#pragma once

#include "num/random.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The text of --help. */
struct about {
    const char *purpose; /* one line, then optional paragraphs */
    const char *input;   /* NULL for a tool that reads nothing */
    const char *output;
    const char *example; /* shell lines, which a test runs in an empty folder */
    const char *source;
    bool many_inputs; /* it takes any number of files, which cli_inputs lists */
};

enum option_kind {
    OPTION_KIND_FLAG,   /* bool */
    OPTION_KIND_COUNT,  /* size_t; accepts 1e6 */
    OPTION_KIND_REAL,   /* double */
    OPTION_KIND_TEXT,   /* const char * */
    OPTION_KIND_CHOICE, /* an enum, numbered as `choices` */
    OPTION_KIND_SWEEP,  /* struct sweep */
    OPTION_KIND_DRAW,   /* struct draw: a number, or LOW..HIGH; NAN for no default */
    OPTION_KIND_SHARD,  /* struct shard */
};

/* A list such as 1,2,5 whose items may be ranges: 1:10, or 0:1:0.05, ends included. Give the
 * default as `text`; with NULL there are no values unless the user gives some. */
struct sweep {
    const char *text;
    size_t count;
    double *values;
};

/* Share `index` of `count`, from 1. All zero is the whole. */
struct shard {
    size_t index, count;
};

/* Where the shard's share of `count` items starts, and where it ends. */
static inline size_t shard_first(struct shard shard, size_t count) {
    return shard.count ? count * (shard.index - 1) / shard.count : 0;
}

static inline size_t shard_end(struct shard shard, size_t count) {
    return shard.count ? count * shard.index / shard.count : count;
}

/* The value at `value` before parsing is the default, and --help shows it. A count of UNSET, a real
 * of NAN, a text of NULL or a choice of -1 has no default to show; `help` then says what happens.
 */
struct option_spec {
    const char *name;
    enum option_kind kind;
    void *value;
    const char *argument;
    const char *help;
    double low, high;           /* limits of a number, both allowed */
    const char *const *choices; /* ends with NULL */
    const char *word;           /* accepted in place of a number, such as "all" ... */
    double word_value;          /* ... and the number that it stands for */
    bool whole;
    bool adds_up; /* a text that is given again is joined to the first with a comma */
    char letter;
};

#define UNSET SIZE_MAX

/* Each takes the help text last, optionally followed by more fields, such as `.letter = 'E'`. */
#define OPTION_FLAG(option, target, ...)                                                           \
    { .name = (option), .kind = OPTION_KIND_FLAG, .value = (bool *){(target)}, .help = __VA_ARGS__ }
#define OPTION_COUNT(option, target, least, most, ...)                                             \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_COUNT, .value = (size_t *){(target)},                \
        .argument = "N", .low = (least), .high = (most), .help = __VA_ARGS__                       \
    }
#define OPTION_REAL(option, target, least, most, ...)                                              \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_REAL, .value = (double *){(target)},                 \
        .argument = "X", .low = (least), .high = (most), .help = __VA_ARGS__                       \
    }
#define OPTION_TEXT(option, target, placeholder, ...)                                              \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_TEXT, .value = (const char **){(target)},            \
        .argument = (placeholder), .help = __VA_ARGS__                                             \
    }
#define OPTION_CHOICE(option, target, names, ...)                                                  \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_CHOICE, .value = (target), .argument = "NAME",       \
        .choices = (names), .help = __VA_ARGS__                                                    \
    }
/* Add `.whole = true` to these two for whole numbers. */
#define OPTION_SWEEP(option, target, least, most, ...)                                             \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_SWEEP, .value = (struct sweep *){(target)},          \
        .argument = "LIST", .low = (least), .high = (most), .help = __VA_ARGS__                    \
    }
#define OPTION_DRAW(option, target, least, most, ...)                                              \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_DRAW, .value = (struct draw *){(target)},            \
        .argument = "X", .low = (least), .high = (most), .help = __VA_ARGS__                       \
    }
/* A struct draw that the tool takes as a range, LOW:HIGH. */
#define OPTION_SPAN(option, target, least, most, ...)                                              \
    {                                                                                              \
        .name = (option), .kind = OPTION_KIND_DRAW, .value = (struct draw *){(target)},            \
        .argument = "LOW:HIGH", .low = (least), .high = (most), .help = __VA_ARGS__                \
    }
#define OPTIONS_END                                                                                \
    { .name = NULL }

/* Options that mean the same in every tool that has them. */
#define OPTION_SEED(target) OPTION_COUNT("seed", target, 0, 0x1p53, "Seed of the random numbers")
#define OPTION_RUNS(target) OPTION_COUNT("runs", target, 1, 1e9, "Repeats")
#define OPTION_SHARD(target)                                                                       \
    {                                                                                              \
        .name = "shard", .kind = OPTION_KIND_SHARD, .value = (struct shard *){(target)},           \
        .argument = "I/N",                                                                         \
        .help = "Do only the Ith of N shares of the work; joined in order, they equal the whole"   \
    }
#define OPTION_SUMMARY(target, help) OPTION_FLAG("summary", target, help)
