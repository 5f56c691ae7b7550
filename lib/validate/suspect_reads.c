/* Faults in which heights are read and written: buffers, races, dispatch, edges and taps. */
#include "core/view.h"
#include "validate/inquiry.h"

static const char *const side_names[] = {"west", "east", "south", "north"};

static void suspect_buffers(shoal_inquiry *inquiry) {
    static const struct {
        shoal_age current, neighbours, previous, result;
        shoal_fault fault;
        const char *text;
    } roles[] = {
        {AGE_BEFORE, AGE_BEFORE, AGE_NOW, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The previous and current buffers are swapped: the shader reads each as the other."},
        {AGE_NOW, AGE_NOW, AGE_NOW, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The current buffer is read as the previous one too, so waves have no momentum."},
        {AGE_NOW, AGE_NOW, AGE_OLDER, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The previous buffer is stale: it is two steps old, not one."},
        {AGE_NOW, AGE_NOW, AGE_UNBOUND, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The previous buffer reads as zero: it is not bound, or it is cleared before the step."},
        {AGE_BEFORE, AGE_BEFORE, AGE_BEFORE, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The current buffer is stale: the previous one is read as both."},
        {AGE_BEFORE, AGE_BEFORE, AGE_OLDER, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "Both buffers are stale: current and previous are each one step too old."},
        {AGE_NOW, AGE_BEFORE, AGE_BEFORE, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "Neighbours are read from the previous buffer, not the current one."},
        {AGE_UNBOUND, AGE_UNBOUND, AGE_BEFORE, AGE_AFTER, SHOAL_FAULT_BUFFERS,
         "The current buffer reads as zero: it is not bound, or it is cleared before the step."},
        {AGE_NOW, AGE_NOW, AGE_AFTER, AGE_BEFORE, SHOAL_FAULT_CAPTURE,
         "The frames are in reverse order. Give the oldest first."},
    };
    for (int32_t i = 0; i < COUNT_OF(roles); i++) {
        shoal_variant rule = inquiry->base.rule;
        rule.current = roles[i].current;
        rule.neighbours = roles[i].neighbours;
        rule.previous = roles[i].previous;
        rule.result = roles[i].result;
        shoal_suspect(inquiry, &rule, roles[i].fault, "%s", roles[i].text);
    }
}

static void suspect_timing(shoal_inquiry *inquiry) {
    shoal_variant rule = inquiry->base.rule;
    const long long first = inquiry->validator->evidence[0].frame;
    rule.gap = true;
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_CAPTURE,
                  "A frame is missing between frames %lld and %lld. Dump every step.", first - 1,
                  first);

    /* In coarse storage, one of the 15 ways to race fits a lone cell by chance too often. */
    rule = inquiry->base.rule;
    rule.racing = true;
    if (rule.storage == SHOAL_STORAGE_FLOAT32 || inquiry->census.spots > 2)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_RACE,
                      "There is an in-place race: the next heights are written into the texture "
                      "that is being read, so some cells saw a neighbour's new height. Write to "
                      "another texture.");
}

/* "columns 96 to 99 and rows 72 to 75" */
static void say_outside(char *text, const shoal_sim_def *scene, shoal_box box) {
    const int32_t spans[4][2] = {
        {0, box.x0}, {box.x1, scene->width}, {0, box.y0}, {box.y1, scene->height}};
    for (int32_t side = 0; side < 4; side++) {
        const int32_t from = spans[side][0], last = spans[side][1] - 1;
        if (last < from)
            continue;
        shoal_say(text, "%s%s", *text ? " and " : "", side < 2 ? "column" : "row");
        if (last == from)
            shoal_say(text, " %d", from);
        else
            shoal_say(text, "s %d to %d", from, last);
    }
}

static void suspect_groups(shoal_inquiry *inquiry, int32_t across, int32_t along) {
    const shoal_sim_def *scene = &inquiry->validator->scene;
    shoal_variant rule = inquiry->base.rule;
    rule.written = (shoal_box){0, 0, scene->width / across * across, scene->height / along * along};
    char outside[SHOAL_SENTENCE_BYTES] = "";
    say_outside(outside, scene, rule.written);
    if (*outside && rule.written.x1 > 0 && rule.written.y1 > 0)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                      "The dispatch is short: the last partial %dx%d thread groups never run, so "
                      "nothing is written to %s. Round the number of groups up.",
                      across, along, outside);
}

void shoal_suspect_dispatch(shoal_inquiry *inquiry) {
    static const int32_t groups[] = {8, 16, 32, 4, 64, 128, 256, 2};
    const shoal_sim_def *scene = &inquiry->validator->scene;
    for (int32_t i = 0; i < COUNT_OF(groups); i++)
        suspect_groups(inquiry, groups[i], groups[i]);
    for (int32_t i = 0; i < COUNT_OF(groups); i++) {
        suspect_groups(inquiry, groups[i], 1);
        for (int32_t j = 0; j < 4; j++)
            suspect_groups(inquiry, groups[i], groups[j]);
        suspect_groups(inquiry, 1, groups[i]);
    }
    shoal_variant rule = inquiry->base.rule;
    for (int32_t group = 32; group <= 1024; group *= 2) {
        rule.unwritten_tail = scene->width * scene->height % group;
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                      "The dispatch is short: the last partial group of %d threads never runs, so "
                      "the last %d cells are not written. Round the number of groups up.",
                      group, rule.unwritten_tail);
    }

    rule = inquiry->base.rule;
    rule.written = (shoal_box){1, 1, scene->width - 1, scene->height - 1};
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_EDGES,
                  "The edge cells are never updated: the outer ring keeps old values, or is held "
                  "at zero. If that is meant, leave a border of 1 unjudged.");

    /* The shorter side now ends the longer axis, and taps run off the end of the other. */
    const int32_t side = shoal_lesser(scene->width, scene->height);
    const shoal_side open = scene->width > side ? SHOAL_NORTH : SHOAL_EAST;
    rule.written = (shoal_box){0, 0, side, side};
    rule.ends_at_written = true;
    rule.edges[open] = rule.depth_edges[open] = BEYOND_ZERO;
    if (scene->width != scene->height)
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                      "Width and Height are swapped, so only %dx%d cells are written.", side, side);
}

void shoal_suspect_any_box(shoal_inquiry *inquiry) {
    const shoal_sim_def *scene = &inquiry->validator->scene;
    shoal_variant rule = inquiry->base.rule;
    rule.written = inquiry->census.fresh_box;
    char outside[SHOAL_SENTENCE_BYTES] = "";
    say_outside(outside, scene, rule.written);
    if (rule.written.x1 == 0) {
        shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                      "No cell is written: each frame is zero, or an earlier one again. The kernel "
                      "does not run, or writes to another texture.");
        return;
    }
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                  "Nothing is written to %s: the dispatch is short, or the shader's bounds test "
                  "is wrong.",
                  outside);
    rule.ends_at_written = true;
    shoal_suspect(inquiry, &rule, SHOAL_FAULT_DISPATCH,
                  "Width or Height is wrong: the shader takes the grid for %dx%d, and nothing is "
                  "written to %s.",
                  rule.written.x1, rule.written.y1, outside);
}

static void suspect_edges(shoal_inquiry *inquiry) {
    static const struct {
        uint32_t sides;
        const char *name;
    } sets[] = {{15, "the edges"},
                {10, "the far edges (east and north)"},
                {5, "the near edges (west and south)"},
                {3, "the west and east edges"},
                {12, "the south and north edges"},
                {1, "the west edge"},
                {2, "the east edge"},
                {4, "the south edge"},
                {8, "the north edge"}};
    static const char *const effects[BEYOND_COUNT] = {
        "are clamped", "read zero", "wrap round to the opposite side",
        "are mirrored to the cell one further in", "run on into the next row of a flat buffer"};
    static const char *const readers[] = {"loads", "loads of height", "loads of depth"};
    const bool has_depth = inquiry->base.rule.model != SHOAL_MODEL_RIPPLE;
    for (int32_t set = 0; set < COUNT_OF(sets); set++) {
        for (int32_t reader = 0; reader < (has_depth ? COUNT_OF(readers) : 1); reader++) {
            for (shoal_beyond beyond = 0; beyond < BEYOND_COUNT; beyond++) {
                shoal_variant rule = inquiry->base.rule;
                shoal_beyond right = beyond;
                for (int32_t side = 0; side < 4; side++) {
                    if (!(sets[set].sides >> side & 1))
                        continue;
                    right = rule.edges[side] == beyond ? right : rule.edges[side];
                    rule.edges[side] = reader == 2 ? rule.edges[side] : beyond;
                    rule.depth_edges[side] = reader == 1 ? rule.depth_edges[side] : beyond;
                }
                if (right != beyond)
                    shoal_suspect(inquiry, &rule, SHOAL_FAULT_EDGES,
                                  "The edge rule is wrong: %s past %s %s; in the scene they %s.",
                                  readers[reader], sets[set].name, effects[beyond], effects[right]);
            }
        }
    }
}

static void suspect_seams(shoal_inquiry *inquiry) {
    shoal_variant rule = inquiry->base.rule;
    for (rule.tile = 4; rule.tile <= 32; rule.tile *= 2)
        for (rule.past_tile = BEYOND_CLAMP; rule.past_tile <= BEYOND_ZERO; rule.past_tile++)
            shoal_suspect(
                inquiry, &rule, SHOAL_FAULT_EDGES,
                "There are seams between %dx%d thread groups: taps that leave a group %s, "
                "as when a shared tile has no halo.",
                rule.tile, rule.tile, rule.past_tile == BEYOND_ZERO ? "read zero" : "are clamped");
}

static void suspect_taps(shoal_inquiry *inquiry) {
    static const char *const axes[] = {"", " in x", " in y"};
    for (int32_t spacing = 2; spacing <= 4; spacing++) {
        for (int32_t axis = 0; axis < COUNT_OF(axes); axis++) {
            shoal_variant rule = inquiry->base.rule;
            for (int32_t side = 0; side < 4; side++) {
                rule.taps[side].dx *= axis == 2 ? 1 : spacing;
                rule.taps[side].dy *= axis == 1 ? 1 : spacing;
            }
            shoal_suspect(inquiry, &rule, SHOAL_FAULT_TERM,
                          "Neighbours are read %d texels away%s, not one. Only one-texel taps can "
                          "be judged.",
                          spacing, axes[axis]);
        }
    }
    for (int32_t side = 0; side < 4; side++) {
        for (int32_t i = 0; i < 25; i++) {
            shoal_variant rule = inquiry->base.rule;
            const shoal_offset right = rule.taps[side], wrong = {i % 5 - 2, i / 5 - 2};
            rule.taps[side] = wrong;
            shoal_suspect(inquiry, &rule, SHOAL_FAULT_TERM,
                          "The %s neighbour is read from the wrong cell: at offset (%d, %d), not "
                          "(%d, %d).",
                          side_names[side], wrong.dx, wrong.dy, right.dx, right.dy);
        }
    }
}

void shoal_suspect_reads(shoal_inquiry *inquiry) {
    suspect_buffers(inquiry);
    suspect_edges(inquiry);
    suspect_seams(inquiry);
    suspect_timing(inquiry);
    suspect_taps(inquiry);
}
