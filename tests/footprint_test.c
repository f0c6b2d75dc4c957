/* Footprints: that they are the truth about each effect, are compact, and forbid the right things.
 */
#include "tests/support/rig.h"

#include <inttypes.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum { STEERS = 4 };

/* ORs each span's access into its bytes, and whether it steers the task. */
static void mark(Rig *marks, const Footprint *footprint, const Task *task)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        memset(marks->memories.base[memory], 0, marks->size);
    vec_each (span, &footprint->spans) {
        const uint32_t *count = span->count;
        uint8_t bits = span->access | (span_steers(span, task) ? STEERS : 0);
        for (uint64_t i = 0; i < (uint64_t)count[0] * count[1] * count[2]; i++) {
            uint8_t *run = marks->memories.base[span->memory] + span->start +
                           i % count[0] * span->stride[0] +
                           i / count[0] % count[1] * span->stride[1] +
                           i / count[0] / count[1] * span->stride[2];
            for (uint64_t at = 0; at < span->length; at++)
                run[at] |= bits;
        }
    }
}

/* Under ASan, even a read whose value is dropped must stay within 8 bytes of the footprint. */
static void fence(const Rig *rig, const Rig *marks)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        for (size_t at = 0, end; at < rig->size; at = end + 8) {
            const uint64_t *words = (const uint64_t *)marks->memories.base[memory];
            for (end = at; end < rig->size && words[end / 8] == 0;)
                end += 8;
            ASAN_POISON_MEMORY_REGION(rig->memories.base[memory] + at, end - at);
        }
}

static void unfence(const Rig *rig)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        ASAN_UNPOISON_MEMORY_REGION(rig->memories.base[memory], rig->size);
}

/* Eight bytes at a time, because these loops visit all of every memory. */
static uint64_t *words_of(const Rig *rig, Memory memory)
{
    return (uint64_t *)rig->memories.base[memory];
}

static uint64_t bytes_with(uint64_t marks, unsigned bit)
{
    return (marks / bit & 0x0101010101010101) * 0xff;
}

/* An atomic write also reads, which a footprint leaves to its user to work out. */
static uint64_t bytes_read(const Task *task, Memory memory, uint64_t marks)
{
    bool atomic = memory == MEM_GM && modes_atomic_type(&task->modes) != DT_NONE;
    return bytes_with(marks, ACCESS_READ) | (atomic ? bytes_with(marks, ACCESS_WRITE) : 0);
}

#define for_each_word(memory, i)                              \
    for (Memory memory = 0; (memory) < MEM_COUNT; (memory)++) \
        for (size_t i = 0; (i) < RIG_SIZE / 8; (i)++)

typedef struct {
    Workspace *workspace;
    Task task;
    Rig marks, before, after, other, shadow;
} Trial;

static void require(const Trial *trial, uint64_t wrong, const char *claim, Memory memory,
                    size_t word)
{
    if (wrong)
        ck_abort_msg("%s: %s at %s %zu", task_text(&trial->task), claim, memory_name(memory),
                     8 * word + __builtin_ctzll(wrong) / 8);
}

/* Run again with every byte inverted that is not read: the bytes written must come out the same,
 * which also shows that they are written, and all others must stay as they were. */
static void check_values(Trial *t)
{
    for_each_word(memory, i) words_of(&t->other, memory)[i] =
        words_of(&t->before, memory)[i] ^
        ~bytes_read(&t->task, memory, words_of(&t->marks, memory)[i]);
    fence(&t->other, &t->marks);
    effect_apply(t->workspace, &t->task, &t->other.memories);
    unfence(&t->other);
    for_each_word(memory, i)
    {
        uint64_t marks = words_of(&t->marks, memory)[i], written = bytes_with(marks, ACCESS_WRITE);
        uint64_t before = words_of(&t->before, memory)[i], after = words_of(&t->after, memory)[i];
        uint64_t other = words_of(&t->other, memory)[i];
        uint64_t inverted = before ^ ~bytes_read(&t->task, memory, marks);
        require(t, ((after ^ before) | (other ^ inverted)) & ~written, "writes undeclared", memory,
                i);
        require(t, (after ^ other) & written, "reads undeclared or does not write", memory, i);
    }
}

static void propagate(Trial *t)
{
    fence(&t->shadow, &t->marks);
    fence(&t->before, &t->marks);
    effect_propagate(t->workspace, &t->task, &t->before.memories, &t->shadow.memories);
    unfence(&t->shadow);
    unfence(&t->before);
}

static void check_defined_inputs(Trial *t)
{
    for_each_word(memory, i) words_of(&t->shadow, memory)[i] =
        ~bytes_read(&t->task, memory, words_of(&t->marks, memory)[i]);
    propagate(t);
    for_each_word(memory, i)
    {
        uint64_t marks = words_of(&t->marks, memory)[i];
        uint64_t touched = bytes_with(marks, ACCESS_READ) | bytes_with(marks, ACCESS_WRITE);
        require(t, words_of(&t->shadow, memory)[i] ^ ~touched, "has a wrong shadow", memory, i);
    }
}

/* Change a few inputs and call them undefined: every bit that then differs must be undefined. */
static void check_undefined_inputs(Trial *t)
{
    uint64_t rarity = (uint64_t)1 << random_below(8);
    for_each_word(memory, i)
    {
        uint64_t marks = words_of(&t->marks, memory)[i], changed = 0;
        uint64_t read = bytes_read(&t->task, memory, marks) & ~bytes_with(marks, STEERS);
        if (read && random_below(rarity) == 0)
            changed = read & (uint64_t)0xff << 8 * random_below(8);
        words_of(&t->shadow, memory)[i] = changed;
        words_of(&t->other, memory)[i] = words_of(&t->before, memory)[i] ^ changed;
    }
    propagate(t);
    effect_apply(t->workspace, &t->task, &t->other.memories);
    for_each_word(memory, i)
    {
        uint64_t differs = words_of(&t->other, memory)[i] ^ words_of(&t->after, memory)[i];
        require(t, differs & ~words_of(&t->shadow, memory)[i], "loses an undefined bit", memory, i);
    }
}

TEST(a_footprint_is_what_the_effect_touches)
{
    Trial t = {workspace_new(pool),        .marks = rig_new(RIG_SIZE), .before = rig_new(RIG_SIZE),
               .after = rig_new(RIG_SIZE), .other = rig_new(RIG_SIZE), .shadow = rig_new(RIG_SIZE)};
    Footprint footprint = {.pool = pool};
    size_t trials = 40 + 2 * strlen(ops[_i].types); /* more for more types */
    for (size_t i = 0; i < trials; i++) {
        t.task = random_runnable_task((Opcode)_i, &t.before);
        footprint_of(&footprint, &t.task, &t.before.memories);
        mark(&t.marks, &footprint, &t.task);
        rig_copy(&t.after, &t.before);
        effect_apply(t.workspace, &t.task, &t.after.memories);
        check_values(&t);
        check_defined_inputs(&t);
        check_undefined_inputs(&t);
    }
}

static bool is_well_formed(const Span *span, const Task *task)
{
    uint64_t inner = span->length;
    for (int d = 0; d < SPAN_DIMS; d++) {
        if (span->count[d] == 0 || (span->count[d] > 1 && span->stride[d] <= inner))
            return false;
        inner = span->count[d] > 1 ? span->stride[d] : UINT64_MAX;
    }
    if (span->operand != NO_OPERAND &&
        op_memory(task->op, span->operand) != memory_at_home(span->memory))
        return false;
    return span->length > 0 && span->alignment > 0 && span_end(span) > span->start;
}

/* Also tasks that are illegal or far out of bounds. One with no spans must touch nothing. */
TEST(any_task_has_a_well_formed_footprint)
{
    Workspace *workspace = workspace_new(pool);
    Rig rig = rig_new(RIG_SIZE), untouched = rig_new(RIG_SIZE);
    Footprint footprint = {.pool = pool};
    rig_scramble(&rig, DT_B8);
    rig_copy(&untouched, &rig);
    for (int i = 0; i < 2000; i++) {
        Task task = random_task((Opcode)_i);
        footprint_of(&footprint, &task, &rig.memories);
        Access previous = ACCESS_READ;
        vec_each (span, &footprint.spans) {
            if (!is_well_formed(span, &task) ||
                (span->access == ACCESS_READ && previous != ACCESS_READ))
                ck_abort_msg("%s: span %td is malformed", task_text(&task),
                             span - footprint.spans.at);
            previous = span->access;
        }
        if (footprint.spans.len == 0 && !footprint.illegal[0]) {
            effect_propagate(workspace, &task, &rig.memories, &rig.memories);
            effect_apply(workspace, &task, &rig.memories);
        }
    }
    assert_rigs_equal(&rig, &untouched, &(Task){.op = (Opcode)_i});
}

static Footprint footprint_from(const char *text)
{
    Task task = task_of(text);
    Rig rig = rig_new(RIG_SIZE);
    Footprint footprint = {.pool = pool};
    rig_put(&rig, MEM_SPR, SPR_CMPMASK, 4, 4096);
    static const uint32_t steering[] = {16, 0, 44, 8, 40, 0, 6};
    memcpy(rig.memories.base[MEM_UB] + 8192, steering, sizeof steering);
    footprint_of(&footprint, &task, &rig.memories);
    return footprint;
}

/* A span is written as access, memory, start+length, count*stride for each dimension, /alignment.
 */
static const struct {
    const char *task, *spans;
} shapes[] = {
    // clang-format off
    {"vadd.f32 dst=8192 src1=4096 repeat=4", "r UB 0+1024 /32, r UB 4096+1024 /32, w UB 8192+1024 /32"},
    {"vabs.f16 dst=4096 count=1001", "r UB 0+2002 /32, w UB 4096+2002 /32"},
    {"vabs.f32 dst=4096 repeat=9 mask=0xff src_rep=1", "r UB 0+288 /32, w UB 4096+32 9*256 /32"},
    {"vabs.f32 dst=4096 repeat=9 src_blk=0 src_rep=0", "r UB 0+32 /32, w UB 4096+2304 /32"},
    {"vabs.f32 dst=4096 repeat=4 src_blk=4 src_rep=1", "r UB 0+1024 /32, w UB 4096+1024 /32"},
    {"vabs.f32 dst=4096 count=70 src_rep=0 dst_rep=16", "r UB 0+256 /32, w UB 4096+256 /32, w UB 4608+24 /32"},
    {"vector_dup.f32 repeat=3 mask=0xaaaaaaaaaaaaaaaa", "w UB 4+4 96*8 /32"},
    {"vaxpy.f32.f16 dst=4096 repeat=2 src_rep=4", "r UB 0+256 /32, u UB 4096+512 /32"},
    {"vcopy.b32 dst=4096 repeat=3 count=100 src_rep=0 dst_rep=16", "r UB 0+400 /32, w UB 4096+400 3*512 /32"},
    {"vconv.s4.f16 dst=4096 count=130 dst_rep=2", "r UB 0+260 /32, w UB 4096+65 /32"},
    {"vcadd.f16 dst=4096 repeat=3", "r UB 0+768 /32, w UB 4096+6 /2"},
    {"vcadd.f32 count=100 accumulate=1", "r UB 0+400 /32, w SPR 16+8 /1"},
    {"vcmax.f32 dst=4096 repeat=2", "r UB 0+512 /32, w UB 4096+16 /8, w SPR 24+8 /1"},
    {"vcmin.f16 dst=4096 order=index", "r UB 0+256 /32, w UB 4096+4 /4, w SPR 24+8 /1"},
    {"vcgadd.f16 dst=4096 mask=0x10000 mask_high=0", "r UB 32+2 /32, w UB 4098+2 /16"},
    {"vcpadd.f32 dst=4096 repeat=2", "r UB 0+512 /32, w UB 4096+256 /32"},
    {"vcmpvs_lt.f32 dst=4096 repeat=3 mask=1", "r UB 0+768 /32, w UB 4096+24 /32"},
    {"vcmp_lt.f32 src1=256 mask=0xfff", "r UB 0+48 /32, r UB 256+48 /32, u SPR 0+2 /1"},
    {"vsel.f32 dst=512 src1=256 mode=tensor", "r SPR 0+4 /1, r UB 4096+8 /1, r UB 0+256 /32, r UB 256+256 /32, w UB 512+256 /32"},
    {"copy_gm_to_ubuf n_burst=4 len_burst=2 src_gap=1", "r GM 0+64 4*96 /1, w UB 0+256 /32"},
    {"copy_ubuf_to_gm_align.b16 n_burst=3 len_burst=10", "r UB 0+10 3*32 /32, w GM 0+30 /1"},
    {"copy_gm_to_cbuf_multi_nd2nz.b16 n=32 d=60 src_d=100 dst_c0_stride=32", "r GM 0+120 32*200 /1, w L1 0+4096 /32"},
    {"load_cbuf_to_ca.b16 start=1 repeat=3 addr_mode=dec", "r L1 -512+1536 /32, w L0A 0+1536 /512"},
    {"load_cbuf_to_cb_transpose.b8 repeat=4 dst_frac_gap=3", "r L1 0+4096 /32, w L0B 0+4096 /512"},
    {"copy_cbuf_to_bt convert=1 len_burst=2", "r L1 0+128 /32, w BT 0+256 /64"},
    {"mad.f32.f16 m=30 k=70 n=40", "r L0A 0+5120 /512, r L0B 0+7680 /512, u L0C 0+6144 /1024"},
    {"mad.f32.f32 m=32 k=36 n=16 k_align=1 init=1", "r L0A 0+2560 2*3072 /512, r L0B 0+2560 /512, w L0C 0+2048 /1024"},
    {"mad.s32.s8 m=1 k=100 n=20 use_bias=1 bias=64", "r L0A 0+100 /512, r L0B 0+4096 /512, r BT 64+80 /64, w L0C 0+2048 /1024"},
    {"copy_matrix_cc_to_gm.f32 m=32 n=48 src_stride=32 dst_stride=48 nz2nd=1 nd_para=1", "r L0C 0+6144 /64, w GM 0+6144 /1"},
    {"copy_matrix_cc_to_gm.s8.s32 m=32 n=48 src_stride=32 dst_stride=32 quant=vreq8 fpc=0x200", "r L0C 0+6144 /64, r FB 256+384 /1, w GM 0+1536 /32"},
    {"vbrcb.b32 dst=4096 repeat=3", "r UB 0+96 /32, w UB 4096+768 /32"},
    {"vgather.b32 dst=4096 offsets=8192 src=64 count=6", "r UB 64+4 3*8 /4, r UB 104+8 /4, r UB 8192+24 /32, w UB 4096+24 /32"},
    {"vgather.b32 dst=4096 offsets=16380 count=2", "r UB 16380+8 /32, w UB 4096+8 /32"},
    {"vreducev2.b16 dst=4096 repeat=2 pattern=third", "r UB 0+512 /32, w UB 4096+128 /32, w SPR 32+8 /1"},
    {"vreducev2.b32 dst=4096 src1=8192 count=70", "r UB 8192+9 /32, r UB 0+280 /32, w UB 4096+16 /32, w SPR 32+8 /1"},
    {"vmrgsort4.f32 dst=4096 src1=512 len0=3 len1=5 valid=3 suspend=1", "r UB 0+24 /8, r UB 512+40 /8, w UB 4096+24 /32, w SPR 40+8 /1"},
    {"copy_gm_to_ubuf_align_v2.b16 n_burst=3 len_burst=48 src_stride=64 dst_stride=48", "r GM 0+48 3*64 /1, w UB 0+160 /32"},
    {"copy_gm_to_ubuf_align_v2.b8 len_burst=8 loop_size=0x600002 loop1_stride=0x200000000010 loop2_stride=0x400000000100", "r GM 0+8 2*16 3*256 /1, w UB 0+192 /32"},
    {"load_cbuf_to_cb_v2.b8 m_start=2 k_start=1 m_step=4 k_step=1 src_stride=8 dst_stride=3 transpose=1", "r L1 5120+2048 /32, w L0B 0+1024 2*1536 /512"},
    {"img2colv2_cbuf_to_ca.b16 m=4 k=16 channels=16 stride_w=2 stride_h=2 fmatrix=0x40004", "r L1 0+32 2*64 /32, r L1 256+32 2*64 /32, w L0A 0+512 /512"},
    {"mad_mx.f32.e2m1 a=1024 b=512 m=32 k=128 n=16 init=1", "r L0A 1024+2048 /512, r L0B 512+1024 /512, r MXA 64+128 /1, r MXB 32+64 /1, w L0C 0+2048 /1024"},
    {"copy_matrix_cc_to_ub.f32 m=32 n=16 src_stride=32 dst_stride=16 nz2nd=1 nd_para=1 dual=split_m", "r L0C 0+2048 /64, w UB 0+1024 /32, w UB 0+1024 /32"},
    {"vconv_deq.s8.s16 dst=4096 count=40 high=1 per_lane=1 deqscale=16", "r UB 512+128 /1, r UB 0+80 /32, w UB 4112+16 2*32 /32, w UB 4176+8 /32"},
    {"load_cbuf_to_cb_sp dst=1024 indices=8192 start=1 repeat=2", "r L1 8320+256 /32, r L1 512+1024 /32, w MXB 256+256 /1, w L0B 1024+1024 /512"},
    {"mad_sp.s32.s8 m=1 k=128 n=16 b=512 init=1", "r L0A 0+2048 /512, r L0B 512+1024 /512, r MXB 128+256 /1, w L0C 0+1024 /1024"},
    {"vadd.f32 repeat=0", ""},
    {"vadd.f32 mask=0", ""},
    {"vadd.f32 count=0", ""},
    {"mad.f32.f16 m=16 n=16", ""},
    {"copy_gm_to_ubuf len_burst=0", ""},
    // clang-format on
};

TEST(spans_are_exact_and_few)
{
    Footprint footprint = footprint_from(shapes[_i].task);
    Text text = {.pool = pool};
    vec_each (span, &footprint.spans) {
        text_printf(&text, "%s%c %s %" PRId64 "+%" PRIu64, text.len ? ", " : "",
                    "-rwu"[span->access], memory_name(span->memory), span -> start, span -> length);
        for (int d = 0; d < SPAN_DIMS && span->count[d] > 1; d++)
            text_printf(&text, " %" PRIu32 "*%" PRIu64, span->count[d], span->stride[d]);
        text_printf(&text, " /%u", span->alignment);
    }
    ck_assert_str_eq(text_string(&text), shapes[_i].spans);
    ck_assert_str_eq(footprint.illegal, "");
}

static const struct {
    const char *task, *reason; /* NULL if it is legal */
} verdicts[] = {
    // clang-format off
    /* In place. */
    {"vadd.f32 repeat=8", NULL},
    {"vsub.f32 src1=4096 repeat=8 src1_blk=0 src1_rep=1", NULL},
    {"vmul.f32 src1=1792 repeat=8 src1_rep=0", NULL},
    {"vabs.f32 src_blk=0", NULL},
    {"vabs.f32 repeat=4 dst_blk=4 src_blk=4 dst_rep=1 src_rep=1", NULL},
    {"vabs.f32 src=256 repeat=8", NULL},
    {"vadd.f32 src1=128 count=32", NULL},
    {"vadd.f32 src1=256 repeat=4 src0_rep=16 src1_rep=16", NULL},
    {"vabs.f32 src=128 repeat=8 mask=0xffffffff", NULL},
    {"vabs.f32 src=32", "coincide exactly"},
    {"vabs.f32 dst=32", "coincide exactly"},
    {"vabs.f32 src_blk=2", "coincide exactly"},
    {"vabs.f32 dst=256 repeat=2", "repeat 1 reads what an earlier"},
    {"vabs.f32 repeat=2 dst_rep=4 src_rep=4", "repeat 1 reads what an earlier"},
    {"vabs.f32 dst=512 count=129", "repeat 2 reads what an earlier"},
    {"vabs.f32 dst=512 count=128", NULL},
    /* Accumulating across repeats. */
    {"vadd.f32 src0=256 repeat=4 dst_rep=0 src1_rep=0", NULL},
    {"vmax.f16 src0=4096 repeat=4 src1_rep=0", NULL},
    {"vmla.f32 src0=256 src1=4096 repeat=4 dst_rep=0", NULL},
    {"vadd.f32 src1=256 repeat=4 dst_rep=0 src0_rep=0", "overlaps src0"},
    {"vadd.s16 src0=256 repeat=4 dst_rep=0 src1_rep=0", "overlaps src1"},
    {"vdiv.f32 src0=256 repeat=4 dst_rep=0 src1_rep=0", "overlaps src1"},
    /* Changing width. */
    {"vconv.f16.f32 count=1000 dst_rep=4", NULL},
    {"vconv.f16.f32 repeat=4", NULL},
    {"vconv.s32.f32 count=1000 round=rint", NULL},
    {"vconv.f32.f16 src=512 count=256 src_rep=4", NULL},
    {"vconv.f32.f16 src=480 count=256 src_rep=4", "later lanes read"},
    {"vconv.f32.f16 count=64", "later lanes read"},
    {"vaxpy.f32.f16 src=128", "may not overlap"},
    {"vcmpvs_lt.f32 repeat=8", NULL},
    {"vcadd.f32 repeat=64", NULL},
    {"vcgmax.f16 repeat=64", NULL},
    {"vcadd.f32 dst=256 repeat=2", "earlier repeat"},
    /* Operands. */
    {"vabs.f32 dst=256 dst_blk=0", "block stride is 0"},
    {"vabs.f32 dst=256 dst_blk=0 mask=0xff", NULL},
    {"vabs.f32 count=0xffffffffffffffff", "counter mode"},
    {"vshl.s16 shift=16", NULL},
    {"vshr.u16 shift=17", "0 to 16 bits"},
    {"vconv.f16.f32 round=odd", NULL},
    {"vconv.bf16.f32", "no rounding mode none"},
    {"vconv.f32.f16 dst=256 round=rint", "no rounding mode rint"},
    {"vconv.s4.f16 count=7", "must be even"},
    {"vconv.f16.s4 dst=256 mask=6", "must be even"},
    {"copy_gm_to_ubuf_align.b16 len_burst=2 left_pad=16 right_pad=16", NULL},
    {"copy_gm_to_ubuf_align.b32 len_burst=4 right_pad=9", "right pad of 9 elements"},
    {"copy_gm_to_cbuf_multi_nd2nz.b16 n=16 d=32 src_d=32 dst_c0_stride=15", "land on one another"},
    {"copy_gm_to_cbuf_multi_nd2nz.b16 n=16 d=32 src_d=32 dst_c0_stride=1 dst_n_stride=2", NULL},
    {"copy_gm_to_cbuf_multi_nd2nz.b16 n=16 d=16 src_d=16 dst_c0_stride=0", NULL},
    {"load_cbuf_to_ca.b32 transpose=1", "16-bit"},
    {"load_gm_to_ca.b16 transpose=1", "from L1"},
    {"load_cbuf_to_ca_transpose.b32 repeat=2", "land on one another"},
    {"load_cbuf_to_ca_transpose.b32 repeat=2 dst_gap=1", NULL},
    {"mad.f32.f16 m=16 k=16 n=16 unit_flag=1", "unit flag is 1"},
    {"copy_matrix_cc_to_gm.f32 m=16 n=16 unit_flag=1", "unit flag is 1"},
    {"copy_matrix_cc_to_gm.f16.f32 m=16 n=16", "mode none does not turn f32 into f16"},
    {"copy_matrix_cc_to_gm.s8.f32 m=16 n=16 quant=req8", "mode req8"},
    {"copy_matrix_cc_to_gm.s32 m=16 n=8 channel_split=1", "channel split"},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=15 nz2nd=1 nd_para=1", "rows of 16 elements overlap"},
    {"copy_matrix_cc_to_gm.f32 m=1 n=16 dst_stride=0 nz2nd=1 nd_para=1", NULL},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=16 nz2nd=1 nd_para=0x1f00010002", "start 31 elements apart"},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=16 nz2nd=1 nd_para=0x2000010002", NULL},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=32 nz2nd=1 nd_para=0x1000010002", NULL},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=32 nz2nd=1 nd_para=0x1100010002", "matrices overlap"},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=32 nz2nd=1 nd_para=0x1000010003", "matrices overlap"},
    {"copy_matrix_cc_to_gm.f32 m=2 n=16 dst_stride=16 nz2nd=1 nd_para=0x10002 ctrl=0x40", NULL},
    {"copy_matrix_cc_to_gm.f32 m=16 n=32 dst_stride=16", "groups of 32 blocks overlap"},
    {"copy_matrix_cc_to_cbuf.f32 m=16 n=16", "must become narrower"},
    {"copy_matrix_cc_to_cbuf.f32 m=16 n=16 chip=950", NULL},
    {"copy_matrix_cc_to_gm.f32 m=16 n=16 quant=qf322f32", "only the 950"},
    {"copy_matrix_cc_to_gm.f32 m=16 n=32 dst_stride=32 chip=950", "groups of 256 elements overlap"},
    {"copy_matrix_cc_to_gm.f32 m=16 n=16 dst_stride=16 nz2dn=1 nd_para=1 chip=950", "must not be 0"},
    {"copy_matrix_cc_to_ub.f32 m=33 n=16 dual=split_m", "must be even"},
    {"copy_matrix_cc_to_ub.f32 m=16 n=48 dual=split_n dst_stride=256", "multiple of 32"},
    {"copy_matrix_cc_to_ub.f16.f32 m=16 n=16 dual=split_m quant=f322f16", "cannot be converted"},
    {"mad_mx.f32.e4m3 m=16 k=96 n=16", "multiple of 64"},
    {"mad_mx.f32.e4m3 m=16 k=64 n=16 b_type=e2m1", "e4m3 cannot be multiplied by e2m1"},
    {"copy_gm_to_ubuf_align_v2.b16 n_burst=2 len_burst=8 dst_stride=48", "multiple of 32"},
    {"copy_gm_to_ubuf_align_v2.b16 n_burst=2 len_burst=40 dst_stride=32", "land on one another"},
    {"copy_ubuf_to_gm_align_v2 n_burst=2 len_burst=32 src_stride=32", "land on one another"},
    {"copy_ubuf_to_gm_align_v2 n_burst=2 len_burst=32 src_stride=32 ctrl=0x40", NULL},
    {"load_cbuf_to_ca_v2.b8 m_step=1 k_step=1 transpose=1", "m_step must be a multiple of 2"},
    {"load_cbuf_to_ca_v2.b32 m_step=1 k_step=3 dst_stride=2 transpose=1", "k_step must be a multiple of 2"},
    {"img2colv2_cbuf_to_ca.b16 m=16 k=16 channels=3 fmatrix=0x40004", "3 channels"},
    {"img2colv2_cbuf_to_ca.b16 m=16 k=16 channels=16 filter_w=5 fmatrix=0x40004", "larger than"},
    {"img2colv2_cbuf_to_cb.b8 m=32 k=32 channels=32 fmatrix=0x10020", "at least 16 bits"},
    {"img2colv2_cbuf_to_ca.b16 m=32 k=32 channels=32 fmatrix=0x10020 chip=950", "columns of 2 fractals overlap"},
    {"nddma_out_to_ub.b16 size1=2", "land on one another"},
    {"nddma_out_to_ub.b16 size1=4096 size2=4096", "far more elements"},
    /* Rearranging. */
    {"vgather.b32 dst=4096 offsets=8192 count=7", "offset 6 is 6"},
    {"vgather.b32 offsets=12288 repeat=1", NULL},
    {"vgather.b32 offsets=12288 repeat=2", "repeat 1 reads what an earlier"},
    {"vreducev2.b32 repeat=8 pattern=odd", NULL},
    {"vreducev2.b32 dst=256 repeat=2 pattern=odd", "repeat 1 reads what an earlier"},
    {"vbitsort.f32 indices=4096", NULL},
    {"vbitsort.f32 indices=4096 repeat=2", "earlier repeat"},
    {"vmrgsort4.f32 dst=32 src1=512 len0=8 len1=8 valid=3", "dst overlaps src0"},
    {"vmrgsort4.f32 dst=4096 src1=512 len0=8 len1=8 valid=5", "3, 7 or 15"},
    {"vmrgsort4.f32 dst=4096 src1=512 len0=8 len1=8 valid=3 repeat=2", "can repeat only"},
    {"vtranspose.b16", NULL},
    {"vtranspose.b16 src=32", "coincide exactly"},
    {"scatter_vnchwconv.b16", "must be set"},
    // clang-format on
};

TEST(only_what_the_hardware_leaves_undefined_is_illegal)
{
    Footprint footprint = footprint_from(verdicts[_i].task);
    if (verdicts[_i].reason)
        assert_contains(footprint.illegal, verdicts[_i].reason);
    else
        ck_assert_str_eq(footprint.illegal, "");
}

/* The vendor's rule for an f32 operation, element by element, on operands that lie in the rig. */
static bool breaks_the_overlap_rule(const VecUnaryArgs *a, uint64_t mask)
{
    uint32_t writer[RIG_SIZE / 4] = {0}; /* 64 * (repeat + 1) + lane, of the first to write there */
    for (uint32_t repeat = 0; repeat < a->repeat; repeat++) {
        for (uint32_t lane = 0; lane < 64; lane++) {
            size_t at = a->dst / 4 + 8 * (repeat * a->dst_rep + lane / 8 * a->dst_blk) + lane % 8;
            if (mask >> lane & 1 && writer[at] == 0)
                writer[at] = 64 * (repeat + 1) + lane;
        }
        for (uint32_t lane = 0; lane < 64; lane++) {
            size_t at = a->src / 4 + 8 * (repeat * a->src_rep + lane / 8 * a->src_blk) + lane % 8;
            if (mask >> lane & 1 && writer[at] != 0 &&
                (writer[at] / 64 <= repeat || (writer[at] % 64 != lane && a->src_blk != 0)))
                return true;
        }
    }
    return false;
}

TEST(overlap_is_judged_element_by_element)
{
    Task task = task_of("vabs.f32");
    VecUnaryArgs *a = &task.args.VecUnary;
    Footprint footprint = {.pool = pool};
    unsigned verdicts_of[2] = {0};
    for (int i = 0; i < 100000; i++) {
        *a = (VecUnaryArgs){32 * random_below(20), 32 * random_below(20), 1 + random_below(4),
                            1 + random_below(3),   random_below(4),       random_below(20),
                            random_below(20)};
        if (i % 4 == 0)
            *a = (VecUnaryArgs){a->dst,     a->dst,     a->repeat, a->dst_blk,
                                a->dst_blk, a->dst_rep, a->dst_rep};
        task.modes.mask[0] = low_bits(1 + random_below(80)) & (i % 3 ? UINT64_MAX : random_bits());
        footprint_of(&footprint, &task, NULL);
        bool illegal = footprint.illegal[0] != '\0';
        if (illegal != breaks_the_overlap_rule(a, task.modes.mask[0]))
            ck_abort_msg("%s: \"%s\"", task_text(&task), footprint.illegal);
        verdicts_of[illegal]++;
    }
    ck_assert_uint_gt(MIN(verdicts_of[false], verdicts_of[true]), 10000);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_footprint_is_what_the_effect_touches, first_pipe_op(),
                        PIPE_OPS_END);
    tcase_add_loop_test(cases, any_task_has_a_well_formed_footprint, first_pipe_op(), PIPE_OPS_END);
    tcase_add_test(cases, overlap_is_judged_element_by_element);
    tcase_add_loop_test(cases, spans_are_exact_and_few, 0, COUNT_OF(shapes));
    tcase_add_loop_test(cases, only_what_the_hardware_leaves_undefined_is_illegal, 0,
                        COUNT_OF(verdicts));
}
