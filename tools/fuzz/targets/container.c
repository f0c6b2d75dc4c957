/* container.c - kernel.bin: read, written again, and run.
 *
 * Changing bytes at random would only ever break the checksum, a section's size or a zlib stream.
 * So the mutator changes the content of one section, or what a tensor inflates to, and mends those.
 */
#include "isa/container.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>
#include <zlib.h>

enum { HEADER = sizeof(ContainerHeader), TAG = 4, RAW_ONE_IN = 16 };

typedef struct {
    const uint8_t *start;
    Bytes content;
} Section;

static void seal(uint8_t *file, size_t size)
{
    ContainerHeader header;
    if (size < HEADER)
        return;
    memcpy(&header, file, HEADER);
    header.size = size - HEADER;
    header.checksum = (uint32_t)crc32_z(0, file + HEADER, header.size);
    memcpy(file, &header, HEADER);
}

static Bytes take(Bytes *rest, uint64_t size)
{
    Bytes taken = {rest->at, MIN(size, rest->len)};
    *rest = (Bytes){rest->at + taken.len, rest->len - taken.len};
    return taken;
}

static uint64_t take_number(Bytes *rest)
{
    uint64_t number = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && rest->len && shift < 64; shift += 7)
        number |= (uint64_t)((byte = *take(rest, 1).at) & 0x7f) << shift;
    return number;
}

static void put_sized(Text *out, Bytes bytes)
{
    size_t size = bytes.len;
    do
        text_append(out, &(uint8_t){(size & 0x7f) | (size > 0x7f) << 7}, 1);
    while (size >>= 7);
    text_append(out, bytes.at, bytes.len);
}

static Bytes mutated(Pool *pool, Bytes bytes, size_t room)
{
    uint8_t *copy = memcpy(pool_alloc(pool, room, 1), bytes.at, bytes.len);
    return (Bytes){copy, LLVMFuzzerMutate(copy, bytes.len, room)};
}

/* Also compresses a tensor that was stored raw. */
static Bytes mutated_tensor(Pool *pool, Bytes content, size_t room)
{
    Bytes rest = content;
    take_number(&rest); /* the region */
    take_number(&rest); /* the type */
    for (uint64_t left = take_number(&rest) + 1; left > 0 && rest.len; left--)
        take_number(&rest); /* the sizes, and the fill */
    Text out = {.pool = pool};
    text_append(&out, content.at, content.len - rest.len);
    take_number(&rest);
    Bytes data = take(&rest, take_number(&rest));

    uLongf size = room, packed_size = compressBound(room);
    uint8_t *plain = pool_alloc(pool, size, 1), *packed = pool_alloc(pool, packed_size, 1);
    if (uncompress(plain, &size, data.at, data.len) == Z_OK)
        data = (Bytes){plain, size};
    data = mutated(pool, data, room);
    compress(packed, &packed_size, data.at, data.len);
    text_append(&out, &(uint8_t){STORED_ZLIB}, 1);
    put_sized(&out, (Bytes){packed, packed_size});
    return text_bytes(&out);
}

/* By their sizes, so that code is changed most. */
static Section section_at(Bytes file, size_t offset)
{
    Bytes rest = {file.at + HEADER, file.len - HEADER};
    Section section;
    do {
        section.start = take(&rest, TAG).at;
        section.content = take(&rest, take_number(&rest));
    } while (rest.at <= file.at + offset);
    return section;
}

static Bytes with_section_mutated(Pool *pool, Bytes file, size_t room, uint64_t random)
{
    Section s = section_at(file, random % file.len);
    if (s.content.at - s.start <= TAG)
        return mutated(pool, file, room);
    bool is_tensor = memcmp(s.start, "TENS", TAG) == 0 && random >> 63;
    const uint8_t *after = s.content.at + s.content.len;
    Text out = {.pool = pool};
    text_append(&out, file.at, (size_t)(s.start - file.at) + TAG);
    put_sized(&out, (is_tensor ? mutated_tensor : mutated)(pool, s.content, room));
    text_append(&out, after, (size_t)(file.at + file.len - after));
    return text_bytes(&out);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    Pool *pool = pool_new(NULL);
    Bytes file = {data, MIN(size, room)};
    file = seed % RAW_ONE_IN && file.len > HEADER
               ? with_section_mutated(pool, file, room, mix64(seed))
               : mutated(pool, file, room);
    size = MIN(file.len, room);
    seal(memcpy(data, file.at, size), size);
    pool_free(pool);
    return size;
}

static void launch(Pool *pool, Bytes file)
{
    launch_briefly(pool, kernel_decode(pool, file, "kernel.bin"), (AscOptions){0});
}

void fuzz(Pool *pool, Bytes input)
{
    check_round_trips(pool, kernel_decode(pool, input, "kernel.bin"));
    attempt(launch, pool, input);
}
