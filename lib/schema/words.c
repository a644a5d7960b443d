#include "schema/words.h"

#include "cli/list.h"

#include <ctype.h>
#include <string.h>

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

bool is_rate_name(const char *name) {
    return strchr(name, '%') || strcasestr(name, "100k") ||
           has_word(name, "rate,rates,ratio,percent,percentage,pct,perc,prop,proportion,share,"
                          "positivity,incidence,prevalence,wili,inzidenz,anteil,taux,tasa,taxa") ||
           (has_word(name, "per") && (strstr(name, "100") || !has_word(name, "day,week,month")));
}

bool is_age_name(const char *name) {
    return has_word(name, "age,ages,agegroup,ageband,agegrp,alter,altersgruppe,edad");
}

bool is_demographic_name(const char *name) {
    return is_age_name(name) || has_word(name, "sex,gender,sexe,sexo,geschlecht,race,ethnicity");
}

bool is_total_label(const char *label) {
    return has_word(
               label,
               "all,total,overall,both,gesamt,insgesamt,alle,tous,todos,totale,totaal,totalt") &&
           !has_word(label, "other");
}
