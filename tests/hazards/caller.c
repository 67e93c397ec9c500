/* A host program for rates.flang. Its argument names the one check to make. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rates.h"

#define CHECK(test) ((test) ? (void)0 : broken(__LINE__, #test))

static void broken(int line, const char *test) {
    fprintf(stderr, "line %d: %s\n", line, test);
    exit(1);
}

static int is_text(fl_text text, const char *wanted) {
    return text.size == strlen(wanted) && !memcmp(text.bytes, wanted, text.size);
}

static int failed(fl_context *cx, const char *code, const char *words) {
    return !strcmp(fl_failure_code(cx), code) && strstr(fl_failure_message(cx), words);
}

static void values(fl_context *cx) {
    rates_Parcel items[] = {{.grams = 10}, {.grams = 30}};
    items[1].label.tag = rates_Maybe_String__Present;
    items[1].label.as.present.value = fl_string("стекло");
    fl_list parcels = fl_make_list(items, 2, sizeof *items), none = {NULL, 0, 0}, cities;
    double postage;
    CHECK(rates_postage(cx, parcels, rates_Speed__Express, &postage) && postage == 20);
    CHECK(rates_postage(cx, none, rates_Speed__Usual, &postage) && postage == 0);
    fl_free_list(parcels);

    fl_cell arrived = {0, rates_Route__Arrived};
    struct rates_Route__Leg leg = {{0, rates_Route__Leg}, fl_string("Тверь"), &arrived};
    CHECK(rates_cities(cx, &leg._head, &cities) && cities.length == 1);
    CHECK(is_text(FL_ITEMS(fl_text, cities)[0], "Тверь"));
    CHECK(FL_ITEMS(fl_text, cities)[0].length == 5 && leg._head.count == 0);
}

static void ownership(fl_context *cx) {
    char name[] = "oak";
    fl_text first = fl_string(name);
    fl_list given = fl_make_list(&first, 1, sizeof first), names;
    CHECK(rates_extend(cx, given, first, &names) && !strcmp(name, "oak"));
    CHECK(given.buffer->count == 0 && given.buffer->last == 1);
    fl_free_list(given);
    strcpy(name, "elm");
    for (int i = 0; i < 100; i++) {
        CHECK(rates_extend(cx, names, FL_ITEMS(fl_text, names)[1], &names));
    }
    CHECK(names.length == 102 && is_text(FL_ITEMS(fl_text, names)[0], "oak"));
    CHECK(is_text(FL_ITEMS(fl_text, names)[101], "oak!!"));
}

static void refusals(fl_context *cx) {
    rates_Parcel items[] = {{.grams = 1}, {.grams = -1}};
    fl_list parcels = fl_make_list(items, 2, sizeof *items), none = {NULL, 0, 0}, cities;
    fl_text half;
    double postage = 7;
    CHECK(!rates_postage(cx, parcels, rates_Speed__Usual, &postage) && postage == 7);
    CHECK(failed(cx, "FLANG_TYPE", "parcels[2].grams"));
    fl_free_list(parcels);
    CHECK(!rates_postage(cx, none, 2, &postage) && failed(cx, "FLANG_TYPE", "speed"));
    CHECK(!rates_postage(cx, none, -1, &postage) && failed(cx, "FLANG_TYPE", "speed"));
    CHECK(!rates_postage(cx, fl_make_list(items, SIZE_MAX / 2 + 1, sizeof *items), 0, &postage));
    CHECK(failed(cx, "FLANG_MEMORY", "memory"));

    struct rates_Route__Leg leg = {{0, rates_Route__Leg}, fl_string("Tver"), NULL};
    CHECK(!rates_cities(cx, &leg._head, &cities) && failed(cx, "FLANG_TYPE", "route.next"));
    leg.next = &leg._head;
    CHECK(!rates_cities(cx, &leg._head, &cities) && failed(cx, "FLANG_RECURSION_LIMIT", "stack"));
    CHECK(!rates_halve(cx, fl_string("\320"), &half) && failed(cx, "FLANG_TYPE", "UTF-8"));
    CHECK(!rates_halve(cx, fl_string("x"), &half) && failed(cx, "FLANG_BUILTIN_ARGS", "\"x\""));
    CHECK(rates_halve(cx, fl_string("8"), &half) && is_text(half, "4"));
}

/* The stack is small here, so only a free that needs none can drop the long route. */
static void limits(fl_context *cx) {
    fl_cell arrived = {0, rates_Route__Arrived};
    rates_Route route;
    double height;
    fl_bool are_same;
    fl_set_limits(cx, 10, 0);
    CHECK(rates_stairs(cx, 9, &height) && rates_stairs(cx, 9, &height) && height == 9);
    CHECK(!rates_stairs(cx, 10, &height) && failed(cx, "FLANG_RECURSION_LIMIT", "step limit"));
    fl_set_limits(cx, 0, 0);
    CHECK(!rates_stairs(cx, 1e9, &height) && failed(cx, "FLANG_RECURSION_LIMIT", "stack"));
    CHECK(rates_long_route(cx, 1e6, &arrived, &route) && route->tag == rates_Route__Leg);
    CHECK(rates_stairs(cx, 500, &height));
    CHECK(rates_same_routes(cx, 1e6, &are_same) ? are_same
                                                : failed(cx, "FLANG_RECURSION_LIMIT", "stack"));
    fl_set_stack_budget(cx, 4096);
    CHECK(!rates_stairs(cx, 500, &height) && failed(cx, "FLANG_RECURSION_LIMIT", "stack"));
}

static void *work_alone(void *unused) {
    fl_context *cx = fl_open(&rates__program);
    for (int i = 0; i < 200; i++) {
        values(cx);
        ownership(cx);
    }
    fl_close(cx);
    return unused;
}

static void threads(void) {
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, work_alone, NULL));
    work_alone(NULL);
    CHECK(!pthread_join(other, NULL));
}

static void comma(fl_context *cx) {
    fl_text half;
    CHECK(setlocale(LC_ALL, "") && !strcmp(localeconv()->decimal_point, ","));
    CHECK(rates_halve(cx, fl_string("2.5"), &half) && is_text(half, "1.25"));
    CHECK(rates_halve(cx, fl_string("1.1368683772161603e-13"), &half));
    CHECK(is_text(half, "5.684341886080802e-14"));
    CHECK(!rates_halve(cx, fl_string("2,5"), &half));
}

int main(int count, char **words) {
    fl_context *cx = fl_open(&rates__program);
    CHECK(count == 2 && cx);
    if (!strcmp(words[1], "values")) values(cx);
    else if (!strcmp(words[1], "ownership")) ownership(cx);
    else if (!strcmp(words[1], "refusals")) refusals(cx);
    else if (!strcmp(words[1], "limits")) limits(cx);
    else if (!strcmp(words[1], "threads")) threads();
    else if (!strcmp(words[1], "comma")) comma(cx);
    else CHECK(!"a known check");
    fl_close(cx);
    return 0;
}
