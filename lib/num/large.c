#include "num/large.h"

#include "num/platform.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *large_advise(void *memory, size_t bytes) {
    if (memory && bytes >= 4000000) {
        /* From the start of the page, so that the mapping stays in one piece for realloc. */
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        platform_use_huge_pages((char *)memory - offset, bytes + offset);
    }
    return memory;
}

void *large_calloc(size_t count, size_t size) {
    return large_advise(calloc(count ? count : 1, size), count * size);
}

bool large_fits(size_t bytes) {
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}
