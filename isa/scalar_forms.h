/* scalar_forms.h - the operand lists of scalar_ops.def. See forms.h for the columns. */
#ifndef ASCSIM_ISA_SCALAR_FORMS_H
#define ASCSIM_ISA_SCALAR_FORMS_H

// clang-format off
#define SCALAR_FORMS(X) \
    X(None) X(Get) X(Set) X(Unary) X(Binary) X(Ternary) X(Compare) X(Select) X(Convert) X(Jump) \
    X(Branch) X(Load) X(Store) X(Dcci) X(Dsb) X(Buffer) X(Report) X(Unsupported) X(Mask) X(Flag) \
    X(Barrier) X(CrossSet) X(CrossWait) X(IntraBlock) X(Mutex) X(Print) X(Dump) X(AddressList) \
    X(Atomic) X(Swap) X(IntraSet) X(Preload)

#define FORM_None(F)
#define FORM_Get(F)     RESULT(F)
#define FORM_Set(F)     VALUE(F, value, "")
#define FORM_Unary(F)   RESULT(F) TYPED(F, a)
#define FORM_Binary(F)  RESULT(F) TYPED(F, a) TYPED(F, b)
#define FORM_Ternary(F) RESULT(F) TYPED(F, a) TYPED(F, b) TYPED(F, c)
#define FORM_Compare(F) RESULT(F) TYPED(F, a) TYPED(F, b)
#define FORM_Select(F)  RESULT(F) VALUE(F, condition, "") TYPED(F, a) TYPED(F, b)
#define FORM_Convert(F) RESULT(F) SOURCE(F, a) CHOICE(F, round, 0, ROUNDING_WORDS)
#define FORM_Jump(F)    LABEL(F, target)
#define FORM_Branch(F)  TYPED(F, a) TYPED(F, b) LABEL(F, target)
#define FORM_Load(F)    RESULT(F) VALUE(F, address, "") OPTION(F, offset, 0, "bytes")
#define FORM_Store(F)   TYPED(F, value) VALUE(F, address, "") OPTION(F, offset, 0, "bytes")
#define FORM_Atomic(F)  RESULT(F) VALUE(F, address, "") TYPED(F, value)
#define FORM_Swap(F)    RESULT(F) VALUE(F, address, "") TYPED(F, expected) TYPED(F, value)
#define FORM_Preload(F) VALUE(F, address, "")
#define FORM_Dcci(F)    VALUE(F, address, "") CHOICE(F, extent, 0, "line all") \
                        CHOICE(F, kind, 2, "all ub out atomic")
#define FORM_Dsb(F)     CHOICE(F, memory, 0, "all ddr ub seq")
#define FORM_Buffer(F)  RESULT(F) CHOICE(F, memory, REQUIRED, MEMORY_WORDS) \
                        VALUE(F, offset, "bytes") VALUE(F, size, "bytes") STRING(F, name)
#define FORM_Report(F)  CHOICE(F, rule, REQUIRED, "assertion scalar_fault queue_misuse illegal_operand " \
                                                  "out_of_bounds illegal_sync misaligned rounded") \
                        STRING(F, text) OPTION(F, a, 0, "") OPTION(F, b, 0, "") OPTION(F, c, 0, "")
#define FORM_Unsupported(F) STRING(F, name)
#define FORM_Mask(F)    VALUE(F, high, "lanes 64-127") VALUE(F, low, "lanes 0-63, or the count")
#define FORM_AddressList(F) CHOICE(F, reg, REQUIRED, "VA0 VA1 VA2 VA3 VA4 VA5 VA6 VA7") \
                        VALUE(F, a0, "") VALUE(F, a1, "") VALUE(F, a2, "") VALUE(F, a3, "") \
                        VALUE(F, a4, "") VALUE(F, a5, "") VALUE(F, a6, "") VALUE(F, a7, "")
#define FORM_Flag(F)    CHOICE(F, from, REQUIRED, PIPE_WORDS) CHOICE(F, to, REQUIRED, PIPE_WORDS) \
                        OPTION(F, id, 0, "0 to 7")
#define FORM_Barrier(F) CHOICE(F, pipe, REQUIRED, PIPE_WORDS)
#define FORM_CrossSet(F) CHOICE(F, pipe, REQUIRED, PIPE_WORDS) VALUE(F, mode, "0 to 2") \
                        VALUE(F, id, "0 to 15") CHOICE(F, meant_for, 0, "all first second")
#define FORM_CrossWait(F) VALUE(F, id, "0 to 15") CHOICE(F, pipe, 0, PIPE_WORDS)
#define FORM_IntraBlock(F) CHOICE(F, pipe, REQUIRED, PIPE_WORDS) \
                        VALUE(F, id, "0 to 15; on a cube core, 16 more for its second vector core")
#define FORM_IntraSet(F) FORM_IntraBlock(F) CHOICE(F, is_answer, 0, "no yes")
#define FORM_Mutex(F)   CHOICE(F, pipe, REQUIRED, PIPE_WORDS) VALUE(F, id, "0 to 31") \
                        CHOICE(F, mode, 0, "blocking passing")
#define FORM_Print(F)   STRING(F, text) OPTION(F, a, 0, "") OPTION(F, b, 0, "") OPTION(F, c, 0, "") \
                        OPTION(F, d, 0, "") OPTION(F, e, 0, "") OPTION(F, f, 0, "") \
                        OPTION(F, g, 0, "") OPTION(F, h, 0, "")
#define FORM_Dump(F)    CHOICE(F, memory, REQUIRED, MEMORY_WORDS) VALUE(F, address, "") \
                        VALUE(F, count, "elements") OPTION(F, columns, 0, "elements a line; 0 for all")
// clang-format on

#endif
