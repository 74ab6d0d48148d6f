// A plain C library with one function for each thing that a binding can say.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { RED, GREEN = 5, BLUE } colour;
typedef struct {
    int8_t tag;
    double weight;
    float x, y;
} parcel;
typedef struct counter counter;
union number {
    int whole;
    float fraction;
};

/// Negates a small number. Nothing is checked.
/// \param value The number.
int8_t negate8(int8_t value);
uint64_t echo64(uint64_t value);
double mix(bool flag, int16_t small, uint32_t large, float fraction, int64_t huge);
float halve(float value);
const char *maybe(bool present);
char *shout(const char *text);
void release(void *text);
int32_t released(void);
int64_t total(const int32_t *values, uint8_t count);
void reverse(int16_t *values, size_t count);
void divide(int32_t dividend, int32_t divisor, int32_t *quotient, int32_t *rest);
int32_t repeat(const char *letter, int32_t times, char *text, size_t room);
void invert(const uint8_t *input, size_t count, uint8_t *output, size_t *room);
parcel heavier(parcel item, double extra);
colour next_colour(colour current);
int32_t check(int32_t code);
const char *explain(int32_t code);
int32_t overlap(void);
int32_t counter_open(int32_t start, counter **made);
int32_t counter_add(counter *state, int32_t amount);
void counter_close(counter *state);

int32_t sum_all(int32_t count, ...);
void each(void (*visit)(int));
int32_t whole(union number value);
static inline int32_t one(void) {
    return 1;
}
