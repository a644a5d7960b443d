#include "cases/words.h"

#include "cli/list.h"

#include <ctype.h>

bool has_word(const char *text, const char *words) {
    while (*text) {
        char word[32];
        size_t length = 0;
        while (isalpha((unsigned char)*text) && length + 1 < sizeof word &&
               !(length > 0 && isupper((unsigned char)*text) && islower((unsigned char)text[-1])))
            word[length++] = *text++;
        word[length] = '\0';
        if (length > 0 && list_has(words, word))
            return true;
        text += length == 0;
    }
    return false;
}
