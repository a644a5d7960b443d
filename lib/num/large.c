#include "num/large.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *large_advise(void *memory, size_t bytes) {
    if (memory && bytes >= 4000000) {
        /* From the start of the page, so that the mapping stays in one piece for realloc. */
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)memory - offset, bytes + offset, MADV_HUGEPAGE);
    }
    return memory;
}

void *large_calloc(size_t count, size_t size) {
    return large_advise(calloc(count ? count : 1, size), count * size);
}
