/* status.h - how a call failed, and why. Part of the public interface. */
#ifndef ASCSIM_BASE_STATUS_H
#define ASCSIM_BASE_STATUS_H

typedef enum {
    ASC_OK,
    ASC_BAD_INPUT,   /* wrong usage, or input that cannot be read or compiled */
    ASC_UNSUPPORTED, /* valid input that ascsim cannot simulate */
    ASC_LIMIT,       /* out of memory, or a stated limit was reached */
} AscStatus;

typedef struct {
    AscStatus status;
    char message[1024]; /* names the file, the place and the cause */
} AscError;

#endif
