#include "traces/recording.h"

#include "base/map.h"
#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The file is a header and then records. A record is followed by its name and operands, and the
 * first time that a frame is used, by the frame: its line and column, file, function and text. */
typedef struct {
    uint64_t id, cause;
    double start, end;
    uint32_t block, frame; /* frames count from 1 */
    uint32_t text_size, frame_size;
    uint16_t kind, core_kind, core, pipe;
} Record;

typedef struct {
    const char *path;
    FILE *stream;
} File;

struct Recorder {
    File *file;
    const Excerpt *excerpt;
    RecordingHeader header;
    Map frame_numbers;
    Text text, frame;
};

static void close_file(void *file)
{
    if (((File *)file)->stream)
        fclose(((File *)file)->stream);
}

static File *file_adopt(Pool *pool, const char *path, int fd, const char *mode)
{
    File *file = NEW(pool, File);
    pool_defer(pool, close_file, file);
    *file = (File){path, fd < 0 ? NULL : fdopen(fd, mode)};
    if (!file->stream)
        fail(ASC_LIMIT, "%s: cannot open the timeline's recording: %s", path, strerror(errno));
    return file;
}

static _Noreturn void cannot_write(const File *file)
{
    fail(ASC_LIMIT,
         "%s: cannot record the timeline: %s; set TMPDIR, or record less with --trace-cores or "
         "--trace-time",
         file->path, strerror(errno));
}

static void put(const File *file, const void *bytes, size_t size)
{
    if (size && fwrite(bytes, size, 1, file->stream) != 1)
        cannot_write(file);
}

Recorder *recorder_new(Pool *pool, const char *directory, const Excerpt *excerpt, double mhz)
{
    char *path = format(pool, "%s/slices-XXXXXX", directory);
    Recorder *r = NEW(pool, Recorder);
    r->file = file_adopt(pool, path, mkostemp(path, O_CLOEXEC), "w");
    r->excerpt = excerpt;
    r->header.mhz = mhz;
    r->frame_numbers.pool = r->text.pool = r->frame.pool = pool;
    put(r->file, &r->header, sizeof r->header);
    return r;
}

static void pack_string(Text *text, const char *string)
{
    text_puts(text, string ? string : "");
    text_append(text, "", 1);
}

static const char *next_string(const char *string)
{
    return string + strlen(string) + 1;
}

static void pack_frame(Recorder *r, const AscFrame *frame, Record *record)
{
    r->frame.len = 0;
    text_append(&r->frame, (uint32_t[]){frame->line, frame->column}, 2 * sizeof(uint32_t));
    pack_string(&r->frame, frame->file);
    pack_string(&r->frame, frame->function);
    pack_string(&r->frame, frame->text);
    uint64_t *number = map_slot(&r->frame_numbers, r->frame.at, r->frame.len);
    if (!*number) {
        *number = r->frame_numbers.len;
        record->frame_size = (uint32_t)r->frame.len;
    }
    record->frame = (uint32_t)*number;
}

static AscFrame unpack_frame(const char *packed)
{
    uint32_t place[2];
    memcpy(place, packed, sizeof place);
    const char *file = packed + sizeof place, *function = next_string(file);
    return (AscFrame){file, function, next_string(function), place[0], place[1]};
}

void recorder_observe(void *context, const AscSlice *s)
{
    Recorder *r = context;
    r->header.end = MAX(r->header.end, s->end);
    if (!excerpt_has_core(r->excerpt, core_number(s->core_kind, s->core)) ||
        s->start > moment_cycles(r->excerpt->to, r->header.mhz))
        return;
    r->text.len = 0;
    pack_string(&r->text, s->name);
    pack_string(&r->text, s->operands);
    Record record = {.id = s->id,
                     .cause = s->cause,
                     .start = s->start,
                     .end = s->end,
                     .block = s->block,
                     .text_size = (uint32_t)r->text.len,
                     .kind = s->kind,
                     .core_kind = s->core_kind,
                     .core = s->core,
                     .pipe = s->pipe};
    if (s->frame)
        pack_frame(r, s->frame, &record);
    put(r->file, &record, sizeof record);
    put(r->file, r->text.at, record.text_size);
    put(r->file, r->frame.at, record.frame_size);
}

const char *recorder_finish(Recorder *r)
{
    if (fseek(r->file->stream, 0, SEEK_SET) != 0)
        cannot_write(r->file);
    put(r->file, &r->header, sizeof r->header);
    if (fflush(r->file->stream) != 0)
        cannot_write(r->file);
    return r->file->path;
}

static _Noreturn void damaged(const File *file)
{
    fail(ASC_LIMIT, "%s: the timeline's recording is damaged", file->path);
}

static void take(const File *file, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, file->stream) != size)
        damaged(file);
}

static File *open_recording(Pool *pool, const char *path, RecordingHeader *header)
{
    File *file = file_adopt(pool, path, open(path, O_RDONLY | O_CLOEXEC), "r");
    take(file, header, sizeof *header);
    return file;
}

RecordingHeader recording_header(Pool *pool, const char *path)
{
    Pool *scope = pool_new(pool);
    RecordingHeader header;
    open_recording(scope, path, &header);
    pool_free(scope);
    return header;
}

void recording_play(Pool *pool, const char *path, AscObserver *observer, void *context)
{
    Pool *scope = pool_new(pool);
    RecordingHeader header;
    const File *file = open_recording(scope, path, &header);
    Vec(AscFrame) frames = {0};
    Vec(char) text = {0};
    for (Record r; fread(&r, sizeof r, 1, file->stream) == 1;) {
        vec_reserve(scope, &text, (size_t)r.text_size + 1);
        take(file, text.at, r.text_size);
        if (r.frame_size) {
            char *packed = NEW_ARRAY(scope, char, r.frame_size);
            take(file, packed, r.frame_size);
            vec_push(scope, &frames, unpack_frame(packed));
        }
        if (r.frame > frames.len)
            damaged(file);
        observer(context, &(AscSlice){.id = r.id,
                                      .cause = r.cause,
                                      .kind = (AscSliceKind)r.kind,
                                      .core_kind = r.core_kind,
                                      .core = r.core,
                                      .pipe = r.pipe,
                                      .block = r.block,
                                      .start = r.start,
                                      .end = r.end,
                                      .name = text.at,
                                      .operands = next_string(text.at),
                                      .frame = r.frame ? &frames.at[r.frame - 1] : NULL});
    }
    if (ferror(file->stream))
        damaged(file);
    pool_free(scope);
}
