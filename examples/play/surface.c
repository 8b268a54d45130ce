#include "surface.h"

#include "viewer/layout.h"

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

static void paint_part(cairo_t *cairo, layout_box box, float scale, const viewer *view,
                       void (*paint)(const viewer *, const canvas *))
{
    cairo_save(cairo);
    cairo_translate(cairo, box.x, box.y);
    cairo_rectangle(cairo, 0, 0, box.width, box.height);
    cairo_clip(cairo);
    cairo_scale(cairo, scale, scale);
    paint(view, &(canvas){path, text, cairo, box.width / scale, box.height / scale});
    cairo_restore(cairo);
}

static void paint_pixels(const SDL_Surface *surface, const viewer *view, const layout *parts,
                         float scroll)
{
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        surface->pixels, CAIRO_FORMAT_RGB24, surface->w, surface->h, surface->pitch);
    cairo_t *cairo = cairo_create(image);
    /* At the usual size the parts cover everything. */
    if (surface->w != LAYOUT_USUAL_WIDTH || surface->h != LAYOUT_USUAL_HEIGHT)
        cairo_paint(cairo);
    cairo_translate(cairo, 0, -scroll);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_FAST);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    paint_part(cairo, parts->yard, parts->scale, view, viewer_paint_world);
    paint_part(cairo, parts->panel, parts->scale, view, viewer_paint_panel);
    cairo_destroy(cairo);
    cairo_surface_destroy(image);
}

void surface_paint(SDL_Surface *surface, const viewer *view, float *scroll)
{
    if (!surface)
        return;
    const layout parts = layout_for((float)surface->w, (float)surface->h);
    *scroll = fmaxf(0, fminf(*scroll, parts.height - (float)surface->h));
    if (surface->format->format == SDL_PIXELFORMAT_RGB888) {
        paint_pixels(surface, view, &parts, *scroll);
        return;
    }
    SDL_Surface *copy =
        SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_RGB888);
    if (copy) {
        paint_pixels(copy, view, &parts, *scroll);
        SDL_BlitSurface(copy, NULL, surface, NULL);
        SDL_FreeSurface(copy);
    }
}
