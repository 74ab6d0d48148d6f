// Reads and writes JSON for C plugins. A value is a tenon_text that points into the document; a missing value has
// NULL bytes. The host sends only well-formed JSON, so reading checks bounds and nothing more.

#ifndef TENON_JSON_H
#define TENON_JSON_H

#include "tenon.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Turns JSON written as it stands into a string literal.
#define TENON_JSON(...) #__VA_ARGS__

/// Borrows a C string as text.
static inline tenon_text tenon_text_of(const char *string) {
    return (tenon_text){string, strlen(string)};
}

/// Whether `text` holds exactly `string`.
static inline bool tenon_text_is(tenon_text text, const char *string) {
    return text.bytes && text.count == strlen(string) && memcmp(text.bytes, string, text.count) == 0;
}

/// Takes the next item from `rest`, which starts inside an array or object. An object yields key, value, key, value.
static inline tenon_text tenon_json_next(tenon_text *rest) {
    if (!rest->bytes)
        return *rest;
    const char *at = rest->bytes, *end = at + rest->count;
    while (at < end && strchr(" \t\r\n,:", *at))
        at++;
    const char *start = at;
    bool quoted = false;
    for (int depth = 0; at < end; at++) {
        if (quoted && *at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (depth == 0 && strchr(" \t\r\n,:]}", *at))
            break;
        else
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    *rest = (tenon_text){at, (size_t)(end - at)};
    return (tenon_text){at == start ? NULL : start, (size_t)(at - start)};
}

/// The inside of an array or object, ready for tenon_json_next.
static inline tenon_text tenon_json_items(tenon_text value) {
    value = tenon_json_next(&value);
    if (value.count < 2 || (value.bytes[0] != '[' && value.bytes[0] != '{'))
        return (tenon_text){NULL, 0};
    return (tenon_text){value.bytes + 1, value.count - 2};
}

static inline unsigned long tenon_json_hex_(const char *digits) {
    char copy[5] = {digits[0], digits[1], digits[2], digits[3], 0};
    return strtoul(copy, NULL, 16);
}

static inline char *tenon_json_put_utf8_(char *out, unsigned long scalar) {
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (scalar >= 0x80) + (scalar >= 0x800) + (scalar >= 0x10000);
    *out++ = (char)(lead[trailing] | scalar >> 6 * trailing);
    while (trailing--)
        *out++ = (char)(0x80 | (scalar >> 6 * trailing & 0x3F));
    return out;
}

/// Decodes a string into memory that the caller frees. Returns NULL for any other value.
static inline char *tenon_json_string(tenon_text value) {
    if (value.count < 2 || value.bytes[0] != '"')
        return NULL;
    static const char escapes[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char *decoded = (char *)calloc(value.count, 1), *out = decoded;
    const char *end = value.bytes + value.count - 1;
    for (const char *at = value.bytes + 1; decoded && at < end; at++) {
        if (*at != '\\') {
            *out++ = *at;
        } else if (*++at == 'u' && end - at > 4) {
            unsigned long scalar = tenon_json_hex_(at + 1);
            at += 4;
            if (scalar >= 0xD800 && scalar < 0xDC00 && end - at > 6) {
                scalar = 0x10000 + ((scalar & 0x3FF) << 10 | (tenon_json_hex_(at + 3) & 0x3FF));
                at += 6;
            }
            out = tenon_json_put_utf8_(out, scalar);
        } else {
            const char *escape = strchr(escapes, *at);
            *out++ = escape ? meanings[escape - escapes] : *at;
        }
    }
    return decoded;
}

/// The value of `key` in an object.
static inline tenon_text tenon_json_member(tenon_text object, const char *key) {
    tenon_text rest = tenon_json_items(object);
    for (;;) {
        char *name = tenon_json_string(tenon_json_next(&rest));
        if (!name)
            return (tenon_text){NULL, 0};
        bool found = strcmp(name, key) == 0;
        free(name);
        tenon_text value = tenon_json_next(&rest);
        if (found)
            return value;
    }
}

/// Reads a number. A long double holds every 64-bit integer exactly.
static inline long double tenon_json_number(tenon_text value, long double fallback) {
    char *copy = value.bytes ? (char *)calloc(value.count + 1, 1) : NULL, *end;
    if (!copy)
        return fallback;
    long double number = strtold((char *)memcpy(copy, value.bytes, value.count), &end);
    bool found = end != copy;
    free(copy);
    return found ? number : fallback;
}

/// Reads an integer, however it is written (`3`, `3.0`, `3e0`), clamped to the range of the result.
static inline int64_t tenon_json_integer(tenon_text value, int64_t fallback) {
    long double number = tenon_json_number(value, fallback);
    return number >= INT64_MAX ? INT64_MAX : number <= INT64_MIN ? INT64_MIN : (int64_t)number;
}

/// Reads `true` or `false`.
static inline bool tenon_json_bool(tenon_text value, bool fallback) {
    return tenon_text_is(value, "true") || (fallback && !tenon_text_is(value, "false"));
}

/// Encodes a string as JSON, quotes included, into memory that the caller frees.
static inline char *tenon_json_quote(const char *string) {
    char *quoted = (char *)calloc(6 * strlen(string) + 3, 1), *out = quoted;
    if (!quoted)
        return NULL;
    *out++ = '"';
    for (; *string; string++) {
        // The usual spelling, which is the one that the host looks for when it hides a secret.
        if (*string == '"' || *string == '\\')
            *out++ = '\\';
        if ((unsigned char)*string < 0x20)
            out += sprintf(out, "\\u%04x", *string);
        else
            *out++ = *string;
    }
    *out = '"';
    return quoted;
}

#endif
