#include "table/output.h"

#include "cli/list.h"
#include "cli/progress.h"
#include "num/platform.h"
#include "table/date.h"
#include "table/number.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

enum { SPILL_SIZE = 1 << 20, PIPE_SIZE = 1 << 20, KNOWN_DATES = 2048 };

static struct output standard = {.spill = output_flush};

struct output *output_standard(void) {
    return &standard;
}

void output_flush(struct output *output) {
    static bool widened;
    if (!widened && output->buffer.size > 1 << 16) {
        /* Fewer switches between the tools of a pipe. */
        platform_widen_pipe(STDOUT_FILENO, PIPE_SIZE);
        widened = true;
    }
    for (size_t done = 0; done < output->buffer.size;) {
        const ssize_t written =
            write(STDOUT_FILENO, output->buffer.bytes + done, output->buffer.size - done);
        if (written < 0 && errno == EPIPE)
            _exit(0);
        if (written < 0)
            cli_fail("cannot write the output: %s", strerror(errno));
        done += (size_t)written;
    }
    output->buffer.size = 0;
}

int output_finish(void) {
    progress_erase();
    output_flush(&standard);
    /* Network file systems report a full disk only now. */
    if (close(STDOUT_FILENO) != 0)
        cli_fail("cannot write the output: %s", strerror(errno));
    return 0;
}

static void close_cell(struct output *output, char *end) {
    *end = '\t';
    output->buffer.size = (size_t)(end + 1 - output->buffer.bytes);
}

static void put_bytes(struct output *output, const char *text, size_t size) {
    char *start = buffer_room(&output->buffer, 2 * size + 3);
    bool plain = *text != '"';
    for (size_t i = 0; i < size; i++) {
        start[i] = text[i];
        if ((unsigned char)text[i] <= '\r' && strchr("\t\n\r", text[i]))
            plain = false;
    }
    char *end = start + size;
    if (!plain) {
        end = start;
        *end++ = '"';
        for (size_t i = 0; i < size; i++) {
            if (text[i] == '"')
                *end++ = '"';
            *end++ = text[i];
        }
        *end++ = '"';
    }
    close_cell(output, end);
}

void put_text(struct output *output, const char *text) {
    put_bytes(output, text, strlen(text));
}

void put_label(struct output *output, const struct labels *labels, uint32_t id) {
    put_bytes(output, labels_text(labels, id), labels_size(labels, id));
}

void put_names(struct output *output, const char *names) {
    struct list list = list_split(names, ',');
    for (size_t i = 0; i < list.count; i++)
        put_text(output, list.items[i]);
    list_free(&list);
}

void put_numbered_names(struct output *output, const char *stem, size_t count) {
    for (size_t number = 1; number <= count; number++) {
        put_cells(output, stem);
        put_count(output, number);
    }
}

void put_header(const char *names) {
    put_names(&standard, names);
    end_row(&standard);
}

static char *number_room(struct output *output) {
    return buffer_room(&output->buffer, NUMBER_ROOM + 1);
}

void put_count(struct output *output, uint64_t count) {
    close_cell(output, number_format_count(number_room(output), count));
}

void put_real(struct output *output, double value) {
    close_cell(output, number_format(number_room(output), value, RESULT_DIGITS));
}

void put_reals(struct output *output, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_real(output, values[i]);
}

void put_exact(struct output *output, double value) {
    char *start = number_room(output);
    char *end = number_format(start, value, RESULT_DIGITS);
    double reread;
    number_parse(start, (size_t)(end - start), false, &reread);
    close_cell(output, reread == value ? end : number_format(start, value, MODEL_DIGITS));
}

void put_vector(struct output *output, const double *values, size_t count) {
    char *end = buffer_room(&output->buffer, count * (NUMBER_ROOM + 1) + 1);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            *end++ = ',';
        end = number_format(end, values[i], MODEL_DIGITS);
    }
    close_cell(output, end);
}

/* Long tables go through the same few dates again and again, so their texts are remembered. */
static inline char *write_date(char *text, int32_t day) {
    static _Thread_local struct {
        int32_t day;
        char text[DATE_SIZE];
    } known[KNOWN_DATES];
    const size_t place = (uint32_t)day % KNOWN_DATES;
    if (known[place].day != day || !*known[place].text) {
        known[place].day = day;
        date_format(known[place].text, day);
    }
    return mempcpy(text, known[place].text, DATE_SIZE);
}

void put_date_and_clock(struct output *output, double time) {
    const double day = floor(time + 0.5 / SECONDS_PER_DAY);
    const int second = (int)((time - day) * SECONDS_PER_DAY + 0.5);
    char *end = write_date(number_room(output), (int32_t)day);
    const int parts[] = {second / 3600, second / 60 % 60, second % 60};
    for (size_t i = 0; i < 3; i++) {
        *end++ = i ? ':' : 'T';
        *end++ = (char)('0' + parts[i] / 10);
        *end++ = (char)('0' + parts[i] % 10);
    }
    close_cell(output, end);
}

void put_time(struct output *output, double time, bool is_date) {
    if (!is_date || !(fabs(time) < INT32_MAX - DAYS_TO_1970)) {
        put_real(output, time);
    } else if (time == (int32_t)time) {
        close_cell(output, write_date(number_room(output), (int32_t)time));
    } else {
        put_date_and_clock(output, time);
    }
}

static inline void spill_if_large(struct output *output) {
    if (output->buffer.size >= SPILL_SIZE && output->spill)
        output->spill(output);
}

void end_row(struct output *output) {
    output->buffer.bytes[output->buffer.size - 1] = '\n';
    spill_if_large(output);
}

void output_move(struct output *from, struct output *to) {
    buffer_append(&to->buffer, from->buffer.bytes, from->buffer.size);
    from->buffer.size = 0;
    spill_if_large(to);
}

char *output_take_cells(struct output *output) {
    buffer_append(&output->buffer, "", 1);
    char *cells = output->buffer.bytes;
    output->buffer = (struct buffer){0};
    return cells;
}
