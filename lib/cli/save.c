#include "cli/save.h"

#include "cli/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, const char *bytes, size_t size, bool to_disk) {
    const bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                         (!to_disk || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && written;
}

void cli_save(const char *path, const char *bytes, size_t size) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "w");
        if (!stream || !write_and_close(stream, bytes, size, false))
            cli_fail("%s: %s", path, strerror(errno));
        return;
    }

    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    char *target = exists ? realpath(path, NULL) : cli_format("%s", path);
    if (!target || (exists && access(target, W_OK) != 0))
        cli_fail("%s: %s", path, strerror(errno));
    char *draft = cli_format("%s.%ld.part", target, (long)getpid());
    FILE *file = fopen(draft, "wx");
    if (!file)
        cli_fail("%s: %s", path, strerror(errno));
    if (exists)
        fchmod(fileno(file), old.st_mode & 0777);
    if (!write_and_close(file, bytes, size, true) || rename(draft, target) != 0) {
        const int cause = errno;
        unlink(draft);
        cli_fail("%s: %s; %s", path, strerror(cause),
                 exists ? "the old file is unchanged" : "nothing was saved");
    }
    free(draft);
    free(target);
}
