/* The picture is written as SVG, so that its text stays text, and a PNG is that rendered. Its numbers are all
 * whole, which no locale spells differently. */

#include "canvas/picture.h"

#include "base/replacement.h"
#include "flow/notes.h"
#include "model/graph.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 24
#define PADDING 10
#define NOTE_LINE 16
#define INK "#2e2e33"
#define FAINT_INK "#6b6b70"
#define LINE "#9a999e"

/* A PNG has two pixels for each of the canvas's, or as many as these allow. */
#define MOST_PIXELS_ALONG 30000.0
#define MOST_PIXELS 50e6
#define LEAST_SCALE 0.2

typedef struct {
    RfFlow *flow;
    GHashTable *colors;
    GString *svg;
    PangoLayout *layout;
    GdkRectangle extent;
} Picture;

typedef struct {
    int size;
    gboolean bold;
    const char *color;
    const char *anchor;
} Style;

static void cover(Picture *self, GdkRectangle area)
{
    gdk_rectangle_union(self->extent.width ? &self->extent : &area, &area, &self->extent);
}

static GStrv break_lines(Picture *self, const char *text, const Style *style, int width, PangoWrapMode mode)
{
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("sans-serif");
    pango_font_description_set_absolute_size(font, style->size * PANGO_SCALE);
    pango_font_description_set_weight(font, style->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(self->layout, font);
    pango_layout_set_width(self->layout, width * PANGO_SCALE);
    pango_layout_set_wrap(self->layout, mode);
    pango_layout_set_text(self->layout, text, -1);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (const GSList *each = pango_layout_get_lines_readonly(self->layout); each; each = each->next) {
        const PangoLayoutLine *line = each->data;
        g_autofree char *part =
            g_strndup(pango_layout_get_text(self->layout) + line->start_index, line->length);
        g_strv_builder_add(lines, part);
    }
    return g_strv_builder_end(lines);
}

static void add_text(Picture *self, int x, int y, const char *text, const Style *style)
{
    /* XML has no spelling for some characters. */
    g_autoptr(GString) printable = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        gboolean fits = !g_unichar_iscntrl(character) && character != 0xfffe && character != 0xffff;
        g_string_append_unichar(printable, fits ? character : ' ');
    }
    g_autofree char *element = g_markup_printf_escaped(
        "<text x='%d' y='%d' font-size='%d' font-weight='%s' fill='%s' text-anchor='%s'>%s</text>\n", x, y,
        style->size, style->bold ? "bold" : "normal", style->color, style->anchor ? style->anchor : "start",
        printable->str);
    g_string_append(self->svg, element);
}

static void add_line(Picture *self, int x, int y, int width, const char *text, const Style *style)
{
    g_auto(GStrv) whole = break_lines(self, text, style, width, PANGO_WRAP_CHAR);
    g_auto(GStrv) cut =
        whole[1] ? break_lines(self, text, style, width - style->size, PANGO_WRAP_CHAR) : NULL;
    g_autofree char *shown = cut ? g_strconcat(cut[0], "…", NULL) : g_strdup(text);
    add_text(self, x, y, shown, style);
}

static void add_box(Picture *self, GdkRectangle area, int radius, const char *fill, const char *stroke)
{
    g_string_append_printf(self->svg,
                           "<rect x='%d' y='%d' width='%d' height='%d' rx='%d' fill='%s' stroke='%s'/>\n",
                           area.x, area.y, area.width, area.height, radius, fill, stroke);
    cover(self, area);
}

static void add_dot(Picture *self, int x, int y)
{
    g_string_append_printf(self->svg, "<circle cx='%d' cy='%d' r='4' fill='#fff' stroke='" FAINT_INK "'/>\n",
                           x, y);
}

static void add_icon(Picture *self, int x, int y, const RfStepType *type)
{
    g_autofree char *resource = rf_step_icon_resource(type);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_autoptr(GString) icon = g_string_new(g_bytes_get_data(bytes, NULL));
    g_string_replace(icon, "#000", "#fff", 0);
    add_box(self, (GdkRectangle){x, y, 24, 24}, 6, g_hash_table_lookup(self->colors, type), "none");
    g_string_append_printf(self->svg, "<g transform='translate(%d %d)'>%s</g>\n", x + 4, y + 4, icon->str);
}

static void add_step(Picture *self, RfStep *step)
{
    int x, y;
    rf_step_position(step, &x, &y);
    g_autofree char *title = rf_word_step_title(step);
    g_autofree char *summary = rf_word_step_summary(step);
    gboolean disabled = g_strcmp0(rf_step_get_text(step, "mode"), "disabled") == 0;
    const int inner = RF_STEP_WIDTH - 2 * PADDING;

    g_string_append(self->svg, disabled ? "<g opacity='0.5'>\n" : "<g>\n");
    add_box(self, (GdkRectangle){x, y, RF_STEP_WIDTH, rf_step_height(step)}, 10, "#fff", LINE);
    add_icon(self, x + PADDING, y + 9, rf_step_type(step));
    add_line(self, x + PADDING + 31, y + 25, inner - 31, title, &(Style){12, TRUE, INK});
    add_line(self, x + PADDING, y + 49, inner, summary, &(Style){10, FALSE, FAINT_INK});
    for (guint input = 0; input < rf_step_n_inputs(step); input++)
        add_dot(self, x, y + rf_step_input_level(step, input));
    for (guint port = 0; port < rf_step_n_ports(step); port++) {
        if (!rf_step_has_port(step, port))
            continue;
        int level = y + rf_step_port_level(step, port);
        add_dot(self, x + RF_STEP_WIDTH, level);
        if (port != RF_PORT_MAIN)
            add_line(self, x + PADDING + inner, level + 3, inner,
                     rf_translated(rf_step_port_label(step, port)), &(Style){10, FALSE, FAINT_INK, "end"});
    }
    g_string_append(self->svg, "</g>\n");
}

static void add_link(Picture *self, RfStep *to, guint input)
{
    guint port;
    RfStep *from = rf_graph_shown_origin(self->flow, to, input, &port);
    if (!from)
        return;
    int start_x, start_y, end_x, end_y;
    rf_step_position(from, &start_x, &start_y);
    rf_step_position(to, &end_x, &end_y);
    start_x += RF_STEP_WIDTH;
    start_y += rf_step_port_level(from, port);
    end_y += rf_step_input_level(to, input);
    int reach = (int)rf_graph_link_reach((float)(end_x - start_x));
    g_string_append_printf(
        self->svg, "<path d='M%d %dC%d %d %d %d %d %d' fill='none' stroke='" LINE "' stroke-width='2'/>\n",
        start_x, start_y, start_x + reach, start_y, end_x - reach, end_y, end_x, end_y);
}

static void add_note(Picture *self, RfNote note)
{
    static const Style style = {11, FALSE, INK};
    g_auto(GStrv) lines =
        break_lines(self, note.text, &style, RF_NOTE_WIDTH - 2 * PADDING, PANGO_WRAP_WORD_CHAR);
    int count = (int)g_strv_length(lines);
    add_box(self, (GdkRectangle){note.x, note.y, RF_NOTE_WIDTH, count * NOTE_LINE + 16}, 4, "#fdf3c0",
            "#e5c85a");
    for (int i = 0; i < count; i++)
        add_text(self, note.x + PADDING, note.y + 20 + i * NOTE_LINE, lines[i], &style);
}

static char *draw(RfFlow *flow, GHashTable *colors, GdkRectangle *frame)
{
    g_autoptr(PangoFontMap) fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    g_autoptr(PangoLayout) layout = pango_layout_new(context);
    g_object_unref(context);
    g_autoptr(GString) body = g_string_new(NULL);
    Picture picture = {flow, colors, body, layout};
    for (guint i = 0; i < rf_flow_n_notes(flow); i++)
        add_note(&picture, rf_flow_note(flow, i));
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        for (guint input = 0; input < rf_step_n_inputs(rf_flow_step(flow, i)); input++)
            add_link(&picture, rf_flow_step(flow, i), input);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        add_step(&picture, rf_flow_step(flow, i));

    const GdkRectangle *all = &picture.extent;
    *frame =
        (GdkRectangle){all->x - MARGIN, all->y - MARGIN, all->width + 2 * MARGIN, all->height + 2 * MARGIN};
    return g_strdup_printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                           "viewBox='%d %d %d %d' font-family='sans-serif'>\n"
                           "<rect x='%d' y='%d' width='100%%' height='100%%' fill='#fff'/>\n%s</svg>\n",
                           frame->width, frame->height, frame->x, frame->y, frame->width, frame->height,
                           frame->x, frame->y, body->str);
}

static GBytes *render(const char *svg, GdkRectangle frame, GError **error)
{
    double scale = MIN(MOST_PIXELS_ALONG / MAX(frame.width, frame.height),
                       sqrt(MOST_PIXELS / frame.width / frame.height));
    if (scale < LEAST_SCALE) {
        rf_fail(error, RF_ERROR_LIMIT, "%s",
                _("This flow is too large to be read in a PNG. Export it as SVG."));
        return NULL;
    }
    scale = MIN(scale, 2);
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(svg, (gssize)strlen(svg), NULL);
    g_autoptr(GdkPixbuf) pixels = gdk_pixbuf_new_from_stream_at_scale(
        stream, (int)(frame.width * scale), (int)(frame.height * scale), FALSE, NULL, error);
    char *png;
    gsize length;
    if (!pixels || !gdk_pixbuf_save_to_buffer(pixels, &png, &length, "png", error, NULL))
        return NULL;
    return g_bytes_new_take(png, length);
}

gboolean rf_picture_save(RfFlow *flow, GHashTable *colors, const char *path, GError **error)
{
    GdkRectangle frame;
    g_autofree char *svg = draw(flow, colors, &frame);
    g_autoptr(GBytes) bytes =
        g_str_has_suffix(path, ".svg") ? g_bytes_new_static(svg, strlen(svg)) : render(svg, frame, error);
    return bytes && rf_replace_file(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
