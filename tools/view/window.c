#include "tools/view/window.h"

#include "tools/view/draw.h"
#include "tools/view/input.h"

#include <SDL2/SDL.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void no_window(const char *cause)
{
    fail(ASC_BAD_INPUT, "cannot open a window: %s; --screenshot FILE.png needs none", cause);
}

static void stop_sdl(void *unused)
{
    (void)unused;
    SDL_Quit();
}

static SDL_Window *open_window(Pool *pool, const View *view)
{
    pool_defer(pool, stop_sdl, NULL);
    /* The canvas has all the pixels, so OpenGL would only add ways to fail. */
    if (getenv("DISPLAY") && !getenv("SDL_VIDEODRIVER"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        no_window(SDL_GetError());
    const char *driver = SDL_GetCurrentVideoDriver(); /* these would show nothing, for ever */
    if (word_index("offscreen dummy", driver, strlen(driver)) >= 0)
        no_window("there is no display");
    SDL_Window *window = SDL_CreateWindow("ascsim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          view->width, view->height, SDL_WINDOW_RESIZABLE);
    if (!window)
        no_window(SDL_GetError());
    SDL_SetWindowMinimumSize(window, LEAST_WIDTH, LEAST_HEIGHT);
    return window;
}

static void present(Pool *pool, SDL_Window *window, const View *view, Canvas *canvas)
{
    draw_view(canvas, view);
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormatFrom(canvas->pixels, canvas->width, canvas->height, 32,
                                           4 * canvas->width, SDL_PIXELFORMAT_RGB888);
    bool copied = screen && picture && SDL_BlitSurface(picture, NULL, screen, NULL) == 0;
    SDL_FreeSurface(picture);
    if (!copied)
        fail(ASC_LIMIT, "cannot draw in the window: %s", SDL_GetError());
    SDL_UpdateWindowSurface(window); /* fails only during a resize, which brings another frame */
    Pool *scope = pool_new(pool);
    SDL_SetWindowTitle(window, view_caption(scope, view));
    pool_free(scope);
}

static void handle(View *view, const SDL_Event *e)
{
    switch (e->type) {
    case SDL_QUIT:
        view->quit = true;
        break;
    case SDL_WINDOWEVENT:
        if (e->window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
            view_resize(view, e->window.data1, e->window.data2);
        break;
    case SDL_TEXTINPUT: /* printable keys come as text, so that any layout works */
        input_key(view, e->text.text);
        break;
    case SDL_KEYDOWN:
        if (strlen(SDL_GetKeyName(e->key.keysym.sym)) > 1)
            input_key(view, SDL_GetKeyName(e->key.keysym.sym));
        break;
    case SDL_MOUSEMOTION:
        input_move(view, e->motion.x, e->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (e->button.button == SDL_BUTTON_LEFT)
            input_button(view, e->type == SDL_MOUSEBUTTONDOWN, e->button.x, e->button.y);
        break;
    case SDL_MOUSEWHEEL:
        input_wheel(view, e->wheel.preciseX, e->wheel.preciseY, SDL_GetModState() & KMOD_SHIFT);
        break;
    }
}

void window_run(Pool *pool, View *view, Canvas *canvas)
{
    Pool *scope = pool_new(pool);
    SDL_Window *window = open_window(scope, view);
    while (!view->quit) {
        present(scope, window, view, canvas);
        SDL_Event event;
        if (!SDL_WaitEvent(&event))
            fail(ASC_LIMIT, "cannot read input: %s", SDL_GetError());
        do
            handle(view, &event);
        while (SDL_PollEvent(&event));
    }
    pool_free(scope);
}
