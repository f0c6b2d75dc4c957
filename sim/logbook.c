#include "sim/logbook.h"

enum { MAX_PAIRS = 1 << 12, MAX_CORE_DEEDS = 1 << 16, MAX_DEEDS = 1 << 21 };

static Deed deed_at(Place place, Pipe pipe)
{
    return (Deed){place.core, place.seq, place.pc, .core_kind = id_kind(place.core), .pipe = pipe};
}

Deed deed_of_order(const Core *core, const Order *order)
{
    static const DeedKind kinds[] = {
        [ORDER_WORK] = DEED_ACCESS,       [ORDER_SET] = DEED_SET,
        [ORDER_WAIT] = DEED_WAIT,         [ORDER_BARRIER] = DEED_BARRIER,
        [ORDER_DRAIN] = DEED_DRAIN,       [ORDER_CROSS_SET] = DEED_SIGNAL,
        [ORDER_CROSS_WAIT] = DEED_SIGNAL, [ORDER_LOCK] = DEED_LOCK,
        [ORDER_UNLOCK] = DEED_UNLOCK};
    Deed deed = deed_at(order_place(core, order), order->pipe);
    deed.kind = kinds[order->kind];
    deed.from = order->from;
    deed.to = order->to;
    deed.id = order->id;
    return deed;
}

Deed deed_of_record(const Record *record)
{
    return deed_at(record_place(record), lane_pipe(record->lane));
}

void logbook_open(Inquiry *inquiry)
{
    *inquiry = (Inquiry){inquiry->pool, inquiry->imposed, .wants_deeds = inquiry->wants_deeds};
}

void logbook_deed(Inquiry *inquiry, Deed deed)
{
    if (!inquiry->wants_deeds || inquiry->deed_count == MAX_DEEDS)
        return;
    while (inquiry->deeds.len <= deed.core)
        vec_push(inquiry->pool, &inquiry->deeds, (Deeds){0});
    Deeds *deeds = &inquiry->deeds.at[deed.core];
    if (deeds->len == MAX_CORE_DEEDS || (deeds->len && deeds_are_one(vec_last(deeds), &deed)))
        return;
    vec_push(inquiry->pool, deeds, deed);
    inquiry->deed_count++;
}

void logbook_finding(Inquiry *inquiry, Place place, Place other)
{
    vec_push(inquiry->pool, &inquiry->grounds,
             (Grounds){.places = {deed_at(place, PIPE_S), deed_at(other, PIPE_S)}});
}

void logbook_conflict(Inquiry *inquiry, size_t finding, const Conflict *conflict)
{
    Precedences *pairs = &inquiry->grounds.at[finding].pairs;
    Precedence pair = {deed_of_record(&conflict->earlier), deed_of_record(&conflict->later)};
    bool is_repeated = pairs->len > 0 && deeds_are_one(&vec_last(pairs)->first, &pair.first) &&
                       deeds_are_one(&vec_last(pairs)->second, &pair.second);
    if (!is_repeated && pairs->len < MAX_PAIRS)
        vec_push(inquiry->pool, pairs, pair);
}
