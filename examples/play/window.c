#include "window.h"

#include "bots/fail.h"
#include "surface.h"
#include "viewer/layout.h"

#include <math.h>
#include <stdlib.h>

#define WHEEL_STEP 60.0F /* Pixels for each notch. */

static void set_link(const pred_sim_conditions *link, void *user)
{
    const match *played = user;
    network_set_link(played->net, played->plan.chosen->bots, link, NULL);
}

static bool open_display(window *self, pred_error *error)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail(error, "Cannot open a window: %s", SDL_GetError());
    /* With no display, SDL falls back to a driver that shows nothing. */
    if (!SDL_getenv("SDL_VIDEODRIVER") && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        return fail(error, "There is no display to open a window on. Try: examples/run web");
    self->handle = SDL_CreateWindow("libpredict", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                    LAYOUT_USUAL_WIDTH, LAYOUT_USUAL_HEIGHT, SDL_WINDOW_RESIZABLE);
    if (!self->handle || !SDL_GetWindowSurface(self->handle))
        return fail(error, "Cannot open a window: %s", SDL_GetError());
    /* Or an input method would take the keys for typing. */
    SDL_StopTextInput();
    return true;
}

window *window_open(const options *chosen, bool virtual_time, pred_error *error)
{
    window *self = calloc(1, sizeof *self);
    if (!self) {
        fail(error, "Out of memory.");
        return NULL;
    }
    const match_plan plan = {.chosen = chosen, .guests = 1, .virtual_time = virtual_time};
    if (!match_create(&self->played, &plan, error) || !open_display(self, error)) {
        window_close(self);
        return NULL;
    }
    viewer_init(&self->view, &(viewer_setup){.scene = chosen->scene,
                                             .game = &self->played.game,
                                             .client = self->played.players[chosen->bots].client,
                                             .link = chosen->link,
                                             .set_link = set_link,
                                             .user = &self->played,
                                             .side = self->played.players[chosen->bots].side});
    return self;
}

void window_close(window *self)
{
    if (self->handle)
        SDL_DestroyWindow(self->handle);
    SDL_Quit();
    match_destroy(&self->played);
    free(self);
}

/* False if the player quits. */
static bool read_events(window *self)
{
    viewer *view = &self->view;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const bool key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        if (event.type == SDL_QUIT || (key && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE))
            return false;
        if (key && !event.key.repeat)
            viewer_key(view, SDL_GetScancodeName(event.key.keysym.scancode),
                       event.type == SDL_KEYDOWN);
        if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST)
            viewer_release(view);
        if (event.type == SDL_MOUSEWHEEL)
            self->scroll -= WHEEL_STEP * (float)event.wheel.y;
    }
    return true;
}

bool window_frame(window *self)
{
    const options *chosen = self->played.plan.chosen;
    const int64_t now_ns = match_now(&self->played);
    if (!read_events(self) || (double)now_ns >= chosen->seconds * 1e9)
        return false;
    viewer_update(&self->view, now_ns);

    /* The room shares this thread, so let it pass on this frame's input before painting. */
    match_run(&self->played, now_ns);
    if (!(SDL_GetWindowFlags(self->handle) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED))) {
        surface_paint(SDL_GetWindowSurface(self->handle), &self->view, &self->scroll);
        SDL_UpdateWindowSurface(self->handle);
    }

    const int64_t frame_ns = llround(1e9 / chosen->fps);
    match_run(&self->played, (now_ns / frame_ns + 1) * frame_ns);
    return true;
}
