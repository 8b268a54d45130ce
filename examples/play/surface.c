#include "surface.h"

#include <cairo.h>
#include <math.h>

static void set_colour(cairo_t *cairo, uint32_t colour)
{
    cairo_set_source_rgba(cairo, (colour >> 24) / 255.0, (colour >> 16 & 0xFF) / 255.0,
                          (colour >> 8 & 0xFF) / 255.0, (colour & 0xFF) / 255.0);
}

static void path(const pred_vec2 *points, uint32_t count, float width, uint32_t colour, void *user)
{
    cairo_t *cairo = user;
    cairo_new_path(cairo);
    for (uint32_t i = 0; i < count; i++)
        cairo_line_to(cairo, points[i].x, points[i].y);
    set_colour(cairo, colour);
    cairo_set_line_width(cairo, width);
    if (width > 0)
        cairo_stroke(cairo);
    else
        cairo_fill(cairo);
}

static void text(const char *line, float x, float y, float size, float align, uint32_t colour,
                 void *user)
{
    cairo_t *cairo = user;
    cairo_text_extents_t extents;
    cairo_set_font_size(cairo, size);
    cairo_text_extents(cairo, line, &extents);
    cairo_move_to(cairo, x - align * extents.x_advance, y);
    set_colour(cairo, colour);
    cairo_show_text(cairo, line);
}

static void paint_pixels(const SDL_Surface *surface, const viewer *view)
{
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        surface->pixels, CAIRO_FORMAT_RGB24, surface->w, surface->h, surface->pitch);
    cairo_t *cairo = cairo_create(image);
    if (surface->w != CANVAS_WIDTH || surface->h != CANVAS_HEIGHT)
        cairo_paint(cairo);

    const double scale =
        fmin((double)surface->w / CANVAS_WIDTH, (double)surface->h / CANVAS_HEIGHT);
    cairo_translate(cairo, round((surface->w - scale * CANVAS_WIDTH) / 2),
                    round((surface->h - scale * CANVAS_HEIGHT) / 2));
    cairo_rectangle(cairo, 0, 0, round(scale * CANVAS_WIDTH), round(scale * CANVAS_HEIGHT));
    cairo_clip(cairo);
    cairo_scale(cairo, scale, scale);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_FAST);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);

    const canvas on = {path, text, cairo};
    viewer_paint_world(view, &on);
    viewer_paint_panel(view, &on);
    cairo_destroy(cairo);
    cairo_surface_destroy(image);
}

void surface_paint(SDL_Surface *surface, const viewer *view)
{
    if (!surface)
        return;
    if (surface->format->format == SDL_PIXELFORMAT_RGB888) {
        paint_pixels(surface, view);
        return;
    }
    SDL_Surface *copy =
        SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_RGB888);
    if (copy) {
        paint_pixels(copy, view);
        SDL_BlitSurface(copy, NULL, surface, NULL);
        SDL_FreeSurface(copy);
    }
}
