#include "edm/subset.h"

double subset_count(size_t count, size_t size) {
    if (size > count)
        return 0;
    double subsets = 1;
    for (size_t i = 1; i <= size; i++)
        subsets = subsets * (double)(count - size + i) / (double)i;
    return subsets;
}

void subset_at(size_t count, size_t size, size_t rank, size_t *members) {
    for (size_t next = 0, place = 0; place < size; next++) {
        const size_t with_next = (size_t)subset_count(count - next - 1, size - place - 1);
        if (rank < with_next)
            members[place++] = next;
        else
            rank -= with_next;
    }
}
