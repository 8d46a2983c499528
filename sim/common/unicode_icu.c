#include "sim/common/unicode.h"

#include "sim/common/memory.h"

#include <string.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

static void transliterate(sim_fold_rules **rules, sim_folded *name, UErrorCode *status) {
    static const UChar RULES[] = u"NFKD; [\\u0300-\\u036f] Remove; Latin-ASCII; Upper; NFC";
    if (*rules == NULL) {
        *rules = (sim_fold_rules *)utrans_openU(RULES, -1, UTRANS_FORWARD, NULL, 0, NULL, status);
    }
    int32_t limit = name->length;
    utrans_transUChars((UTransliterator *)*rules, name->text, &name->length, SIM_FOLDED_UNITS, 0,
                       &limit, status);
}

/* Loading the rules takes a while, so plain ASCII does without them. */
void sim_fold(sim_fold_rules **rules, const char *name, sim_folded *out) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(out->text, SIM_FOLDED_UNITS, &out->length, name, -1, '?', NULL, &status);
    if ((size_t)out->length != strlen(name)) {
        transliterate(rules, out, &status);
    }
    const int32_t length = U_SUCCESS(status) ? out->length : 0;
    out->length = 0;
    for (int32_t i = 0; i < length; i++) {
        if (!u_ispunct(out->text[i]) && !u_isUWhiteSpace(out->text[i])) {
            out->text[out->length++] = (UChar)u_toupper(out->text[i]);
        }
    }
}

void sim_fold_rules_free(sim_fold_rules *rules) {
    utrans_close((UTransliterator *)rules);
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
    UChar text[SIM_FOLDED_UNITS];
    int32_t length = 0;
    u_strFromUTF8WithSub(text, SIM_FOLDED_UNITS, &length, name, -1, '?', NULL, &status);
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
    UChar text[SIM_FOLDED_UNITS];
    char latin[SIM_FOLDED_UNITS];
    int32_t length = 0;
    UTransliterator *romaniser = utrans_openU(RULES, -1, UTRANS_FORWARD, NULL, 0, NULL, &status);
    u_strFromUTF8WithSub(text, SIM_FOLDED_UNITS, &length, name, -1, '?', NULL, &status);
    int32_t limit = length;
    utrans_transUChars(romaniser, text, &length, SIM_FOLDED_UNITS, 0, &limit, &status);
    u_strToUTF8(latin, sizeof latin, NULL, text, length, &status);
    utrans_close(romaniser);
    const bool whole = U_SUCCESS(status) && status != U_STRING_NOT_TERMINATED_WARNING;
    return sim_copy_text(whole ? latin : name);
}
