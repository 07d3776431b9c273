/* Linked with all of the editor's own objects, this makes an editor with a stopwatch. See timed_editor.py.
 *
 * It reads commands from standard input, a line each with tabs between the words:
 *
 *   open FILE [STEP[.PORT]]   opens a flow or a data file; answered when the step's rows are painted
 *   select STEP[.PORT]        the same in the flow that is open
 *   scroll ACROSS DOWN        moves the grid by that many pages, wrapping around; answered when painted
 *   begin                     restarts the stopwatch, as all of the above do
 *   end                       answered after the next frame
 *
 * An answer is a line of JSON with the stopwatch's readings, or with an "error". */
#include "window-private.h"

#include <glib-unix.h>
#include <json-glib/json-glib.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    double wall, processor; /* the latter is the main thread's */
} Times;

typedef enum {
    AWAITS_NOTHING,
    AWAITS_FRAME,
    AWAITS_ROWS,
} Awaited;

static struct {
    Times started;
    Times woke;    /* when the main loop last stopped waiting */
    Times busy;    /* all the time between its waits */
    Times longest; /* of those stretches */
    guint frames;
    Awaited awaited;
    RfWindow *window;
} watch;

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static Times now(void)
{
    return (Times){read_clock(CLOCK_MONOTONIC), read_clock(CLOCK_THREAD_CPUTIME_ID)};
}

static void end_stretch(void)
{
    Times end = now();
    Times stretch = {end.wall - watch.woke.wall, end.processor - watch.woke.processor};
    watch.busy = (Times){watch.busy.wall + stretch.wall, watch.busy.processor + stretch.processor};
    watch.longest =
        (Times){MAX(watch.longest.wall, stretch.wall), MAX(watch.longest.processor, stretch.processor)};
    watch.woke = end;
}

/* Input is noticed only here, so the time between two calls is how long the window did not respond. */
static int timed_poll(GPollFD *descriptors, guint count, int timeout)
{
    end_stretch();
    int ready = g_poll(descriptors, count, timeout);
    watch.woke = now();
    return ready;
}

static void restart(void)
{
    watch.started = watch.woke = now();
    watch.busy = watch.longest = (Times){0};
    watch.frames = 0;
}

static RfGrid *grid(void)
{
    return rf_data_panel_grid(watch.window->data);
}

static void answer(const char *error)
{
    end_stretch();
    RfTable *table = rf_grid_table(grid());
    g_autoptr(JsonNode) node = json_node_new(JSON_NODE_OBJECT);
    JsonObject *readings = json_object_new();
    json_node_take_object(node, readings);
    if (error)
        json_object_set_string_member(readings, "error", error);
    json_object_set_double_member(readings, "seconds", watch.woke.wall - watch.started.wall);
    json_object_set_double_member(readings, "busy", watch.busy.wall);
    json_object_set_double_member(readings, "busy_processor", watch.busy.processor);
    json_object_set_double_member(readings, "stall", watch.longest.wall);
    json_object_set_double_member(readings, "stall_processor", watch.longest.processor);
    json_object_set_int_member(readings, "frames", watch.frames);
    json_object_set_int_member(readings, "rows", table ? (gint64)table->n_rows : 0);
    json_object_set_int_member(readings, "columns", table ? rf_schema_length(table->schema) : 0);
    g_autofree char *line = json_to_string(node, FALSE);
    g_print("%s\n", line);
    watch.awaited = AWAITS_NOTHING;
}

static void on_painted(GdkFrameClock *clock)
{
    RfSession *session = watch.window->session;
    RfPreview *preview = rf_session_is_busy(session) ? NULL : rf_session_preview(session);
    watch.frames++;
    if (watch.awaited == AWAITS_FRAME)
        answer(NULL);
    else if (watch.awaited == AWAITS_ROWS && preview && preview->error)
        answer(preview->error);
    else if (watch.awaited == AWAITS_ROWS && preview && gtk_widget_get_mapped(GTK_WIDGET(grid())))
        answer(NULL);
}

static void await(Awaited awaited)
{
    watch.awaited = awaited;
    gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(GTK_WIDGET(watch.window)),
                                  GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
}

static void select_step(const char *name)
{
    const char *port_name;
    RfSession *session = watch.window->session;
    RfStep *step = rf_flow_resolve(rf_session_flow(session), name, &port_name);
    int port = step ? rf_step_find_port(step, port_name) : -1;
    if (!step || (port < 0 && port_name)) {
        answer("there is no such step or port");
        return;
    }
    rf_session_select(session, step, MAX(port, 0));
    await(AWAITS_ROWS);
}

static void open_file(const char *path, const char *step)
{
    rf_window_open(watch.window, path);
    /* A flow is read in the background. */
    while (step && !rf_flow_n_steps(rf_session_flow(watch.window->session)))
        g_main_context_iteration(NULL, TRUE);
    if (step)
        select_step(step);
    else
        await(AWAITS_ROWS);
}

static void turn_pages(GtkAdjustment *adjustment, const char *pages)
{
    double page = gtk_adjustment_get_page_size(adjustment);
    double value = gtk_adjustment_get_value(adjustment);
    gboolean at_end = value + page >= gtk_adjustment_get_upper(adjustment);
    gtk_adjustment_set_value(adjustment, at_end ? 0 : value + page * g_ascii_strtod(pages, NULL));
}

static void scroll(const char *across, const char *down)
{
    turn_pages(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(grid())), across);
    turn_pages(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(grid())), down);
    await(AWAITS_FRAME);
}

static void find_window(void)
{
    watch.window = gtk_application_get_windows(GTK_APPLICATION(g_application_get_default()))->data;
    g_signal_connect_after(gtk_widget_get_frame_clock(GTK_WIDGET(watch.window)), "after-paint",
                           G_CALLBACK(on_painted), NULL);
}

/* A command is sent whole, and only when the last has been answered. */
static gboolean on_command(int descriptor, GIOCondition condition, gpointer data)
{
    char line[2 * PATH_MAX];
    if (!fgets(line, sizeof line, stdin))
        return G_SOURCE_REMOVE;
    g_auto(GStrv) words = g_strsplit(g_strchomp(line), "\t", -1);
    guint count = g_strv_length(words);
    if (!watch.window)
        find_window();
    if (count == 1 && g_str_equal(words[0], "end")) {
        await(AWAITS_FRAME);
        return G_SOURCE_CONTINUE;
    }
    restart();
    if (count >= 2 && g_str_equal(words[0], "open"))
        open_file(words[1], words[2]);
    else if (count == 2 && g_str_equal(words[0], "select"))
        select_step(words[1]);
    else if (count == 3 && g_str_equal(words[0], "scroll"))
        scroll(words[1], words[2]);
    else
        answer(count == 1 && g_str_equal(words[0], "begin") ? NULL : "there is no such command");
    return G_SOURCE_CONTINUE;
}

__attribute__((constructor)) static void attach(void)
{
    restart();
    g_main_context_set_poll_func(NULL, timed_poll);
    g_unix_fd_add(STDIN_FILENO, G_IO_IN, on_command, NULL);
}
