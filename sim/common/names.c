#include "sim/common/names.h"

#include "sim/common/memory.h"

#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

enum { MAX_UNITS = 512, MAX_SUGGESTION_BYTES = 256 };

/* A name in capitals, with no accents, spaces or punctuation. */
typedef struct folded {
    UChar text[MAX_UNITS + 1];
    int32_t length;
} folded;

struct sim_name_search {
    UTransliterator *folder;
    folded typed;
    int32_t fewest_edits;
    char suggestion[MAX_SUGGESTION_BYTES];
};

/* Only the accents of European scripts go: elsewhere a mark makes another letter. Loading the rules
 * takes a while, so plain ASCII does without them. */
static void transliterate(sim_name_search *search, folded *name, UErrorCode *status) {
    static const UChar RULES[] = u"NFKD; [\\u0300-\\u036f] Remove; Latin-ASCII; Upper; NFC";
    if (search->folder == NULL) {
        search->folder = utrans_openU(RULES, -1, UTRANS_FORWARD, NULL, 0, NULL, status);
    }
    int32_t limit = name->length;
    utrans_transUChars(search->folder, name->text, &name->length, MAX_UNITS, 0, &limit, status);
}

static void fold(sim_name_search *search, const char *name, folded *out) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(out->text, MAX_UNITS, &out->length, name, -1, '?', NULL, &status);
    if ((size_t)out->length != strlen(name)) {
        transliterate(search, out, &status);
    }
    const int32_t length = U_SUCCESS(status) ? out->length : 0;
    out->length = 0;
    for (int32_t i = 0; i < length; i++) {
        if (!u_ispunct(out->text[i]) && !u_isUWhiteSpace(out->text[i])) {
            out->text[out->length++] = (UChar)u_toupper(out->text[i]);
        }
    }
    out->text[out->length] = 0;
}

sim_name_search *sim_name_search_begin(const char *typed) {
    sim_name_search *search = SIM_NEW(sim_name_search, 1);
    fold(search, typed, &search->typed);
    search->fewest_edits = 2 + search->typed.length / 4;
    return search;
}

void sim_name_search_end(sim_name_search *search) {
    if (search != NULL) {
        utrans_close(search->folder);
        free(search);
    }
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance. */
static int32_t edits_between(const folded *a, const folded *b) {
    int32_t row[MAX_UNITS + 1] = {0};
    for (int32_t j = 0; j <= b->length; j++) {
        row[j] = j;
    }
    for (int32_t i = 0; i < a->length; i++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 0; j < b->length; j++) {
            const int32_t replaced = diagonal + (a->text[i] != b->text[j]);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], diagonal) + 1);
        }
    }
    return row[b->length];
}

bool sim_name_matches(sim_name_search *search, const char *name) {
    if (name == NULL || name[0] == '\0' || search->typed.length == 0) {
        return false;
    }
    folded other;
    fold(search, name, &other);
    if (u_strcmp(other.text, search->typed.text) == 0) {
        return true;
    }
    const bool contains = search->typed.length >= 3 && u_strstr(other.text, search->typed.text);
    const int32_t edits = contains ? 1 : edits_between(&other, &search->typed);
    if (edits < search->fewest_edits) {
        search->fewest_edits = edits;
        snprintf(search->suggestion, sizeof search->suggestion, " (did you mean \"%s\"?)", name);
    }
    return false;
}

const char *sim_name_suggestion(const sim_name_search *search) {
    return search->suggestion;
}

/* Thai and Lao have such marks too, but can be read with each drawn where it is typed. */
static bool is_shaped(UChar32 letter) {
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(letter, &status);
    const bool indic = u_getIntPropertyValue(letter, UCHAR_INDIC_SYLLABIC_CATEGORY) != U_INSC_OTHER;
    return uscript_isRightToLeft(script) || script == USCRIPT_MONGOLIAN ||
           (indic && script > USCRIPT_INHERITED && script != USCRIPT_THAI && script != USCRIPT_LAO);
}

bool sim_name_needs_shaping(const char *name) {
    UErrorCode status = U_ZERO_ERROR;
    UChar text[MAX_UNITS];
    int32_t length = 0;
    u_strFromUTF8WithSub(text, MAX_UNITS, &length, name, -1, '?', NULL, &status);
    for (int32_t i = 0; U_SUCCESS(status) && i < length; i++) {
        if (is_shaped(text[i])) {
            return true;
        }
    }
    return false;
}

char *sim_name_romanised(const char *name) {
    static const UChar RULES[] = u"Any-Latin; Latin-ASCII; Title";
    UErrorCode status = U_ZERO_ERROR;
    UChar text[MAX_UNITS];
    char latin[MAX_UNITS];
    int32_t length = 0;
    UTransliterator *romaniser = utrans_openU(RULES, -1, UTRANS_FORWARD, NULL, 0, NULL, &status);
    u_strFromUTF8WithSub(text, MAX_UNITS, &length, name, -1, '?', NULL, &status);
    int32_t limit = length;
    utrans_transUChars(romaniser, text, &length, MAX_UNITS, 0, &limit, &status);
    u_strToUTF8(latin, sizeof latin, NULL, text, length, &status);
    utrans_close(romaniser);
    const bool whole = U_SUCCESS(status) && status != U_STRING_NOT_TERMINATED_WARNING;
    return sim_copy_text(whole ? latin : name);
}
