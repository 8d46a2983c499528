#include "loader/budget.h"

static void rank(const hw__claim *claims, uint32_t count, hw__sort_item *order) {
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (hw__sort_item){~claims[i].seniority, i};
    }
    hw__sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const hw__claim *claim = &claims[order[i].value];
        order[i].key = claim->wanted ? ~hw__sort_key_of_float(claim->priority) : claim->idle;
    }
    hw__sort(order, order + count, count);
}

void hw__budget_share(hw__claim *claims, uint32_t count, uint64_t budget_bytes,
                      uint32_t refuse_at_least, hw__sort_item *scratch) {
    uint64_t left_bytes = budget_bytes;
    uint32_t unwanted = 0;
    rank(claims, count, scratch);
    for (uint32_t i = 0; i < count; i++) {
        hw__claim *claim = &claims[scratch[i].value];
        claim->granted = claim->wanted && claim->bytes <= left_bytes;
        left_bytes -= claim->granted ? claim->bytes : 0;
        unwanted += !claim->wanted;
    }
    for (uint32_t i = 0; i < count && unwanted > refuse_at_least; i++) {
        hw__claim *claim = &claims[scratch[i].value];
        if (claim->wanted) {
            continue;
        }
        if (claim->bytes > left_bytes) {
            break;
        }
        claim->granted = true;
        left_bytes -= claim->bytes;
        unwanted--;
    }
}
