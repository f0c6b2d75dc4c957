/* rows.h - the row-wise calls of the high-level API. */
#ifndef ASCSIM_ADV_API_ROWS_H
#define ASCSIM_ADV_API_ROWS_H

#endif
