/* logbook.h - writes down the answers of an inquiry. Call these only if the launch has one. */
#ifndef ASCSIM_SIM_LOGBOOK_H
#define ASCSIM_SIM_LOGBOOK_H

#include "sim/inquiry.h"
#include "sim/races.h"

Deed deed_of_order(const Core *core, const Order *order);
Deed deed_of_record(const Record *record);

void logbook_open(Inquiry *inquiry);
void logbook_deed(Inquiry *inquiry, Deed deed);
void logbook_finding(Inquiry *inquiry, Place place, Place other);
void logbook_conflict(Inquiry *inquiry, size_t finding, const Conflict *conflict);

#endif
