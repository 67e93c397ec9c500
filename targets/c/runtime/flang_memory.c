/* A context's heap: free lists for small blocks, spares for larger ones, and bounded freeing. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* For madvise. */
#endif
#include "flang_inside.h"

#include <stdio.h>
#ifdef __linux__
#include <sys/mman.h>
#include <time.h>
#endif

#define CHUNK_BYTES 65536
#define SMALL_CHUNKS 64 /* A heap that outgrows so many goes on in huge pages. */
#define HUGE_PAGE ((size_t)2 << 20)
#define SLOW_FAULT (CLOCKS_PER_SEC / 1000)

static size_t spare_index(size_t size) {
    size_t index = 0;
    while ((size_t)2 * FL_SMALL_BYTES << index < size) index++;
    return index;
}

static fl_bool is_kept(size_t size) { return FL_IS_SMALL(8) && size <= FL_LARGEST_SPARE; }

/* How many bytes a request for `size` really gets. */
size_t fl_block_size(size_t size) {
    if (FL_IS_SMALL(size)) return (size + 7) / 8 * 8;
    return is_kept(size) ? (size_t)2 * FL_SMALL_BYTES << spare_index(size) : size;
}

/* Faults on ordinary pages would take a tenth of the time of a program that builds large values.
 * But a virtual machine that gives its free huge pages back to its host gets each one again thirty
 * times more slowly. So one is tried first. */
static void ask_for_huge_pages(FL_UNUSED fl_state *state, FL_UNUSED void *block,
                               FL_UNUSED size_t size) {
#ifdef MADV_HUGEPAGE
    size_t lead = -(uintptr_t)block % HUGE_PAGE;
    if (size < lead + HUGE_PAGE || state->has_slow_huge_pages) return;
    char *first = (char *)block + lead;
    clock_t start = clock();
    madvise(first, HUGE_PAGE, MADV_HUGEPAGE);
    *(volatile char *)first = *(volatile char *)first;
    state->has_slow_huge_pages = clock() - start > SLOW_FAULT;
    if (state->has_slow_huge_pages) return;
    madvise(first, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

/* With `old`, the block takes that one's contents and place. */
static void *linked_block(fl_context *cx, fl_block *old, size_t size) {
    fl_state *state = fl_state_of(cx);
    fl_block links = old ? *old : (fl_block){&state->blocks, state->blocks.next};
    fl_block *block = realloc(old, sizeof *block + size);
    if (!block) fl_fail(cx, "out-of-memory", 0, NULL);
    ask_for_huge_pages(state, block, size);
    *block = links;
    block->next->previous = block->previous->next = block;
    return block + 1;
}

static void *new_block(fl_context *cx, size_t size) {
    fl_state_of(cx)->live_blocks++;
    return linked_block(cx, NULL, size);
}

/* For a block that is too large to be kept as a spare. The system can move it without a copy. */
void *fl_enlarge_block(fl_context *cx, void *memory, size_t size) {
    return linked_block(cx, (fl_block *)memory - 1, size);
}

static void new_chunk(fl_context *cx) {
    fl_state *state = fl_state_of(cx);
    size_t size = state->chunk_count++ < SMALL_CHUNKS ? CHUNK_BYTES : 9 * HUGE_PAGE;
    char *block = new_block(cx, size);
    size_t lead = size > HUGE_PAGE ? -(uintptr_t)block % HUGE_PAGE : 0;
    state->fresh = block + lead;
    state->fresh_size = size - lead;
}

static void *carve(fl_state *state, size_t size) {
    state->fresh_size -= size;
    return (state->fresh += size) - size;
}

FL_APART static void *allocate_rarely(fl_context *cx, size_t size) {
    fl_state *state = fl_state_of(cx);
    if (FL_IS_SMALL(size)) {
        new_chunk(cx);
        return carve(state, size);
    }
    void *spare = is_kept(size) ? state->spares[spare_index(size)] : NULL;
    if (spare) {
        memcpy(&state->spares[spare_index(size)], spare, sizeof spare);
        return spare;
    }
    /* What is kept never goes back to malloc, so it may as well come from the chunk. */
    return is_kept(size) && size <= state->fresh_size ? carve(state, size) : new_block(cx, size);
}

void *fl_allocate_slowly(fl_context *cx, size_t size) {
    fl_state *state = fl_state_of(cx);
    size = fl_block_size(size);
    fl_bool is_at_hand = FL_IS_SMALL(size) && size <= state->fresh_size;
    return is_at_hand ? carve(state, size) : allocate_rarely(cx, size);
}

void fl_free_slowly(fl_context *cx, void *memory, size_t size) {
    fl_state *state = fl_state_of(cx);
    if (is_kept(size)) {
        memcpy(memory, &state->spares[spare_index(size)], sizeof memory);
        state->spares[spare_index(size)] = memory;
        return;
    }
    fl_block *block = (fl_block *)memory - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    state->live_blocks--;
    free(block);
}

static void put_off(fl_state *state, fl_cell *cell, fl_freer *freer) {
    if (state->pending_count == state->pending_capacity) {
        size_t capacity = 2 * state->pending_capacity + 64;
        fl_pending *pending = realloc(state->pending, capacity * sizeof *pending);
        if (!pending) fl_fail(&state->cx, "out-of-memory", 0, NULL);
        state->pending = pending;
        state->pending_capacity = capacity;
    }
    state->pending[state->pending_count++] = (fl_pending){cell, freer};
}

/* The first cell that is too deep starts afresh, and frees those that are too deep below it. */
void fl_free_deep(fl_context *cx, fl_cell *cell, fl_freer *freer) {
    fl_state *state = fl_state_of(cx);
    put_off(state, cell, freer);
    if (state->is_freeing_deep) return;
    state->is_freeing_deep = 1;
    cx->free_depth = 0;
    while (state->pending_count) {
        fl_pending next = state->pending[--state->pending_count];
        next.freer(cx, next.cell);
    }
    cx->free_depth = FL_MAX_FREE_DEPTH;
    state->is_freeing_deep = 0;
}

void fl_run_freer(fl_context *cx, fl_cell *cell, fl_freer *freer) {
    fl_free_cell(cx, cell, freer);
}

void fl_clear_heap(fl_context *cx) {
    fl_state *state = fl_state_of(cx);
    for (fl_block *block = state->blocks.next, *next; block != &state->blocks; block = next) {
        next = block->next;
        free(block);
    }
    state->blocks = (fl_block){&state->blocks, &state->blocks};
    for (size_t i = 0; i <= FL_SMALL_BYTES / 8; i++) cx->free_lists[i] = NULL;
    for (size_t i = 0; i < FL_SPARE_SIZES; i++) state->spares[i] = NULL;
    for (size_t i = 0; i < FL_CURSORS; i++) {
        state->cursors[i] = (fl_cursor){{NULL, NULL, 0, 0}, 0, 0};
    }
    state->fresh_size = state->live_blocks = state->pending_count = cx->free_depth = 0;
    state->chunk_count = state->next_cursor = 0;
    state->is_freeing_deep = 0;
    state->outcome = FL_EMPTY_LIST;
    state->purpose = FL_TO_SHOW;
}

/* With FL_CHECK_HEAP, stop if anything is still allocated. */
void fl_check_heap(fl_context *cx) {
    if (!FL_IS_SMALL(8) && fl_state_of(cx)->live_blocks) {
        fprintf(stderr, "FL_CHECK_HEAP: %lu live\n", (unsigned long)fl_state_of(cx)->live_blocks);
        abort();
    }
}
