#include "sample.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct counter {
    int32_t value;
};

static int32_t release_count;

int8_t negate8(int8_t value) {
    return (int8_t)-value;
}
uint64_t echo64(uint64_t value) {
    return value;
}
double mix(bool flag, int16_t small, uint32_t large, float fraction, int64_t huge) {
    return (double)flag + small + large + fraction + (double)huge;
}
float halve(float value) {
    return value / 2;
}
const char *maybe(bool present) {
    return present ? "here" : NULL;
}
char *shout(const char *text) {
    char *copy = strdup(text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}
void release(void *text) {
    release_count++;
    free(text);
}
int32_t released(void) {
    return release_count;
}
int64_t total(const int32_t *values, uint8_t count) {
    return count ? *values + total(values + 1, count - 1) : 0;
}
void reverse(int16_t *values, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        int16_t first = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = first;
    }
}
void divide(int32_t dividend, int32_t divisor, int32_t *quotient, int32_t *rest) {
    div_t result = div(dividend, divisor);
    *quotient = result.quot;
    *rest = result.rem;
}
int32_t repeat(const char *letter, int32_t times, char *text, size_t room) {
    memset(text, *letter, (size_t)times < room ? (size_t)times : room);
    return times;
}
void invert(const uint8_t *input, size_t count, uint8_t *output, size_t *room) {
    *room = count < *room ? count : *room;
    for (size_t i = 0; i < *room; i++)
        output[i] = (uint8_t)~input[i];
}
parcel heavier(parcel item, double extra) {
    return (parcel){item.tag, item.weight + extra, item.y, item.x};
}
colour next_colour(colour current) {
    return current == RED ? GREEN : current + 1;
}
int32_t check(int32_t code) {
    return code;
}
const char *explain(int32_t code) {
    return code == 2 ? "out of paper" : NULL;
}
int32_t overlap(void) {
    static atomic_int inside;
    inside++;
    usleep(5000);
    return inside--;
}
int32_t counter_open(int32_t start, counter **made) {
    if (start < 0)
        return 1;
    *made = malloc(sizeof **made);
    (*made)->value = start;
    return 0;
}
int32_t counter_add(counter *state, int32_t amount) {
    return state->value += amount;
}
void counter_close(counter *state) {
    fprintf(stderr, "closed at %d\n", state->value);
    free(state);
}
int32_t sum_all(int32_t count, ...) {
    return count;
}
void each(void (*visit)(int)) {
    visit(0);
}
int32_t whole(union number value) {
    return value.whole;
}
