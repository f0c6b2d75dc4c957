/* input.h - what keys and the mouse do to a view. */
#ifndef ASCSIM_TOOLS_VIEW_INPUT_H
#define ASCSIM_TOOLS_VIEW_INPUT_H

#include "tools/view/view.h"

typedef struct {
    const char *keys; /* names with spaces between them; a printable key's is its character */
    const char *help;
    void (*act)(View *, int);
    int amount;
} Binding;

/* For the help. The mouse's have no action. The last has no keys. */
extern const Binding bindings[];

/* Returns false if the key has no meaning. */
bool input_key(View *view, const char *name);

void input_move(View *view, int x, int y);
void input_button(View *view, bool down, int x, int y);

/* Notches to the right and upwards, at where the mouse last moved to. */
void input_wheel(View *view, double right, double up, bool shifted);

#endif
