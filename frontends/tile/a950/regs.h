/* regs.h - writes the body of a vector function that goes over meshes: for each row, for each
 * register of it. All lanes have one width, and a narrower element lies at the low end of its lane,
 * so that one mask serves every type of an operation. */
#ifndef ASCSIM_FRONTENDS_TILE_A950_REGS_H
#define ASCSIM_FRONTENDS_TILE_A950_REGS_H

#include "frontends/lib/vregs.h"
#include "frontends/tile/a950/mesh.h"

typedef struct {
    Lowering *l;
    Coder *c;
    const Stmt *call;
    unsigned width;      /* of a lane, in bytes */
    Operand row, column; /* of the first lane */
    Operand left;        /* the columns from there on */
    Operand mask;        /* the lanes that those fill; may be VF_ALL_LANES */
} Regs;

/* With lanes wide enough to turn the elements of each mesh into `type` and back. */
Regs regs_new(Lowering *l, const Stmt *call, DType type, const Mesh *meshes, size_t count);

/* The two loops, for CODE_BLOCK. */
CodeBlock regs_rows(Regs *r, const Mesh *shape);
CodeBlock regs_columns(Regs *r, Operand columns);

/* Emits an instruction and returns the new register that it writes. It is an error in the kernel if
 * the instruction lacks the type. */
Operand regs_emit(Regs *r, Opcode op, DType type, DType from, const Operand *args, size_t count);
#define VF_FROM(r, op, type, from, ...)                          \
    regs_emit(r, op, type, from, (const Operand[]){__VA_ARGS__}, \
              COUNT_OF(((const Operand[]){__VA_ARGS__})))
#define VF(r, name, type, ...) VF_FROM(r, OP_vf_##name, type, type, __VA_ARGS__)

static inline DType regs_type(const Regs *r)
{
    return vf_width(integer_of_size(r->width, false));
}

Operand regs_constant(Regs *r, DType type, double value);

/* A mask register of the first lanes; the count may be out of range. */
Operand regs_first(Regs *r, Operand count);

/* The columns that are in hand. */
Operand regs_count(Regs *r);

/* For each lane, `first` plus its position in a mesh that has so many columns. */
Operand regs_positions(Regs *r, DType type, Operand first, Operand columns);

/* A source is loaded once, for each row, or for each register. */
typedef enum { FOR_ALL, FOR_ROW, FOR_REGISTER } Frequency;
Frequency load_frequency(const Mesh *mesh);

/* The elements at the row and column in hand. A store needs them adjacent. */
Operand regs_load(Regs *r, const Mesh *mesh);
void regs_store(Regs *r, const Mesh *mesh, Operand data);

/* Converts, by way of other types if need be; and the widest of all those. */
Operand regs_convert(Regs *r, Operand data, DType to, DType from, Rounding rounding, bool saturate);
unsigned conversion_width(DType to, DType from);

#endif
