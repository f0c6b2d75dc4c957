#include "tools/view/canvas.h"

#include "base/file.h"
#include "base/map.h"
#include "base/util.h"

#include <SDL2/SDL_ttf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { ELLIPSIS = 0x2026, REPLACEMENT = 0xfffd };

typedef struct {
    int left, width, height, advance;
    const uint8_t *cover;
} Glyph;

typedef struct Fonts {
    TTF_Font *faces[FONT_COUNT];
    Map numbers;
    Vec(Glyph) glyphs;
} Fonts;

/* Shapes */

void canvas_resize(Canvas *c, int width, int height)
{
    c->pixels = pool_resize(c->pool, c->pixels, (size_t)width * height, sizeof *c->pixels);
    c->width = width;
    c->height = height;
    c->clip = (Box){0, 0, width, height};
}

static Box intersect(Box a, Box b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (Box){x, y, MIN(a.x + a.width, b.x + b.width) - x,
                 MIN(a.y + a.height, b.y + b.height) - y};
}

void canvas_clip(Canvas *c, Box box)
{
    c->clip = intersect(box, (Box){0, 0, c->width, c->height});
}

/* `share` is of 256. Red and blue are mixed in one multiplication. */
static inline uint32_t mix(uint32_t under, Colour over, uint32_t share)
{
    uint32_t red_blue = (under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share;
    uint32_t green = (under & 0xff00) * (256 - share) + (over & 0xff00) * share;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

static uint32_t opacity(Colour colour)
{
    return 256 - (colour >> 24) - (colour >> 31);
}

void canvas_fill(Canvas *c, Box box, Colour colour)
{
    box = intersect(box, c->clip);
    uint32_t share = opacity(colour);
    for (int y = box.y; y < box.y + box.height && box.width > 0; y++) {
        uint32_t *row = c->pixels + (size_t)y * c->width + box.x;
        if (share == 256)
            for (int x = 0; x < box.width; x++)
                row[x] = colour;
        else
            for (int x = 0; x < box.width; x++)
                row[x] = mix(row[x], colour, share);
    }
}

void canvas_outline(Canvas *c, Box b, int thickness, Colour colour)
{
    canvas_fill(c, (Box){b.x, b.y, b.width, thickness}, colour);
    canvas_fill(c, (Box){b.x, b.y + b.height - thickness, b.width, thickness}, colour);
    canvas_fill(c, (Box){b.x, b.y, thickness, b.height}, colour);
    canvas_fill(c, (Box){b.x + b.width - thickness, b.y, thickness, b.height}, colour);
}

static void touch(Canvas *c, int x, int y, Colour colour, double cover)
{
    Box clip = c->clip;
    if (cover <= 0 || x < clip.x || x >= clip.x + clip.width || y < clip.y ||
        y >= clip.y + clip.height)
        return;
    uint32_t *pixel = &c->pixels[(size_t)y * c->width + x];
    *pixel = mix(*pixel, colour, (uint32_t)(opacity(colour) * cover));
}

/* Steps along the longer axis, and only over the canvas, as an end may lie far outside it. */
static void canvas_line(Canvas *c, Point from, Point to, double thickness, Colour colour)
{
    bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    Point a = steep ? (Point){from.y, from.x} : from, b = steep ? (Point){to.y, to.x} : to;
    double size = MAX(c->width, c->height);
    double first = MAX(MIN(a.x, b.x), 0), last = MIN(MAX(a.x, b.x), size);
    if (first >= last)
        return;
    double slope = (b.y - a.y) / (b.x - a.x), half = thickness * hypot(1, slope) / 2;
    for (int along = (int)first; along < last; along++) {
        double middle = a.y + slope * (along + 0.5 - a.x);
        if (fabs(middle) > size)
            continue;
        for (int across = (int)floor(middle - half); across < middle + half; across++)
            touch(c, steep ? across : along, steep ? along : across, colour,
                  MIN(across + 1, middle + half) - MAX(across, middle - half));
    }
}

void canvas_arrow(Canvas *c, Point from, Point to, double thickness, Colour colour)
{
    canvas_line(c, from, to, thickness, colour);
    double heading = atan2(to.y - from.y, to.x - from.x), barb = 4 + 2 * thickness;
    for (int side = -1; side <= 1; side += 2) {
        double angle = heading + side * 0.5;
        canvas_line(c, (Point){to.x - barb * cos(angle), to.y - barb * sin(angle)}, to, thickness,
                    colour);
    }
}

/* Text */

static const char *find_font(Pool *pool, const char *name)
{
    static const char *const usual[] = {
        "/usr/share/fonts/truetype/dejavu",
        "/usr/share/fonts/dejavu",
        "/usr/share/fonts/dejavu-sans-fonts",
        "/usr/share/fonts/dejavu-sans-mono-fonts",
        "/usr/share/fonts/TTF",
        "/usr/share/fonts/truetype",
    };
    const char *chosen = getenv("ASCSIM_FONT");
    if (chosen && *chosen)
        return chosen;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (file_exists(path_join(pool, usual[i], name)))
            return path_join(pool, usual[i], name);
    fail(ASC_BAD_INPUT,
         "the viewer needs the font %s: install the Debian package fonts-dejavu-core, or name a "
         "TrueType file in ASCSIM_FONT",
         name);
}

static void close_fonts(void *context)
{
    const Fonts *fonts = context;
    for (Font font = 0; font < FONT_COUNT; font++)
        if (fonts->faces[font])
            TTF_CloseFont(fonts->faces[font]);
    TTF_Quit();
}

Canvas *canvas_new(Pool *pool)
{
    static const struct {
        const char *file;
        int size;
    } faces[FONT_COUNT] = {
        [FONT_SMALL] = {"DejaVuSans.ttf", 11},     [FONT_PLAIN] = {"DejaVuSans.ttf", 13},
        [FONT_BOLD] = {"DejaVuSans-Bold.ttf", 13}, [FONT_TITLE] = {"DejaVuSans-Bold.ttf", 16},
        [FONT_CODE] = {"DejaVuSansMono.ttf", 13},
    };
    Canvas *c = NEW(pool, Canvas);
    *c = (Canvas){.pool = pool, .fonts = NEW(pool, Fonts)};
    c->fonts->numbers.pool = pool;
    if (TTF_Init() != 0)
        fail(ASC_LIMIT, "cannot start SDL2_ttf: %s", TTF_GetError());
    pool_defer(pool, close_fonts, c->fonts);
    for (Font font = 0; font < FONT_COUNT; font++) {
        const char *path = find_font(pool, faces[font].file);
        if (!(c->fonts->faces[font] = TTF_OpenFont(path, faces[font].size)))
            fail(ASC_BAD_INPUT, "%s: cannot load the font: %s", path, TTF_GetError());
    }
    return c;
}

static void free_surface(void *surface)
{
    SDL_FreeSurface(surface);
}

static Glyph render_glyph(Pool *pool, TTF_Font *face, uint32_t code)
{
    Glyph g = {0};
    TTF_GlyphMetrics32(face, code, &g.left, NULL, NULL, NULL, &g.advance);
    g.left = MIN(g.left, 0);
    SDL_Surface *surface = TTF_RenderGlyph32_Blended(face, code, (SDL_Color){0, 0, 0, 255});
    if (!surface)
        return g;
    Pool *scope = pool_new(pool);
    pool_defer(scope, free_surface, surface);
    g.width = surface->w;
    g.height = surface->h;
    uint8_t *cover = NEW_ARRAY(pool, uint8_t, (size_t)g.width *g.height);
    for (int y = 0; y < g.height; y++)
        for (int x = 0; x < g.width; x++)
            cover[y * g.width + x] = ((uint8_t *)surface->pixels)[y * surface->pitch + 4 * x + 3];
    g.cover = cover;
    pool_free(scope);
    return g;
}

static Glyph glyph_of(Canvas *c, Font font, uint32_t code)
{
    Fonts *f = c->fonts;
    uint32_t key[] = {font, code};
    uint64_t *number = map_slot(&f->numbers, key, sizeof key);
    if (!*number) {
        vec_push(c->pool, &f->glyphs, render_glyph(c->pool, f->faces[font], code));
        *number = f->glyphs.len;
    }
    return f->glyphs.at[*number - 1];
}

static uint32_t next_code(const char **text)
{
    uint8_t lead = (uint8_t)*(*text)++;
    if (lead < 0x80)
        return lead < ' ' ? ' ' : lead;
    unsigned more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = more ? lead & 0x3fU >> more : REPLACEMENT;
    for (; more > 0 && (**text & 0xc0) == 0x80; more--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return more || code < 0xa0 || (code >= 0xd800 && code < 0xe000) ? REPLACEMENT : code;
}

/* Stops counting at a width that no window has. */
int canvas_measure(Canvas *c, Font font, const char *text)
{
    int width = 0;
    while (*text && width < INT16_MAX)
        width += glyph_of(c, font, next_code(&text)).advance;
    return width;
}

static int put_glyph(Canvas *c, Glyph g, int x, int y, Colour colour)
{
    for (int row = 0; row < g.height; row++)
        for (int column = 0; column < g.width; column++)
            if (g.cover[row * g.width + column])
                touch(c, x + g.left + column, y + row, colour,
                      g.cover[row * g.width + column] / 255.0);
    return x + g.advance;
}

int canvas_text(Canvas *c, Ink ink, int x, int y, int right, const char *text)
{
    y -= TTF_FontHeight(c->fonts->faces[ink.font]) / 2;
    Glyph dots = glyph_of(c, ink.font, ELLIPSIS);
    bool fits = x + canvas_measure(c, ink.font, text) <= right;
    while (*text) {
        Glyph g = glyph_of(c, ink.font, next_code(&text));
        if (!fits && x + g.advance + dots.advance > right)
            return x + dots.advance > right ? x : put_glyph(c, dots, x, y, ink.colour);
        x = put_glyph(c, g, x, y, ink.colour);
    }
    return x;
}

/* PNG */

static void put_big_endian(Text *out, uint32_t word)
{
    text_append(out, (uint8_t[]){word >> 24, word >> 16, word >> 8, word}, 4);
}

static void put_chunk(Text *out, const char *type, Bytes content)
{
    put_big_endian(out, (uint32_t)content.len);
    size_t start = out->len;
    text_puts(out, type);
    text_append(out, content.at, content.len);
    put_big_endian(out, (uint32_t)crc32_z(0, (const Bytef *)out->at + start, out->len - start));
}

Bytes canvas_png(Pool *pool, const Canvas *c)
{
    Text header = {.pool = pool}, rows = header, png = header;
    put_big_endian(&header, (uint32_t)c->width);
    put_big_endian(&header, (uint32_t)c->height);
    text_append(&header, (uint8_t[]){8, 2, 0, 0, 0}, 5); /* 8 bits each of red, green and blue */
    for (size_t i = 0; i < (size_t)c->width * c->height; i++) {
        uint32_t pixel = c->pixels[i];
        text_append(&rows, "", i % c->width == 0); /* a row starts with its filter: none */
        text_append(&rows, (uint8_t[]){pixel >> 16, pixel >> 8, pixel}, 3);
    }
    uLongf size = compressBound(rows.len);
    uint8_t *packed = NEW_ARRAY(pool, uint8_t, size);
    if (compress(packed, &size, (const Bytef *)rows.at, rows.len) != Z_OK)
        fail(ASC_LIMIT, "out of memory while compressing the screenshot");
    text_puts(&png, "\x89PNG\r\n\x1a\n");
    put_chunk(&png, "IHDR", text_bytes(&header));
    put_chunk(&png, "IDAT", (Bytes){packed, size});
    put_chunk(&png, "IEND", (Bytes){0});
    return text_bytes(&png);
}
