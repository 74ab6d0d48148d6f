// The time in a zone, and arithmetic on dates.

#define _GNU_SOURCE

#include "tenon_plugin.h"

#include <ctype.h>
#include <ftw.h>
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <time.h>

enum { SECONDS_PER_DAY = 86400, MOST_MEANINGS = 8 };

static const char zone_folder[] = "/usr/share/zoneinfo";

// The C library has one time zone for the whole process, and nftw passes no context, so both sit behind this lock.
static pthread_mutex_t zone_lock = PTHREAD_MUTEX_INITIALIZER;
static const char *wanted_zone;
static char found_zone[128];

// What the wanted abbreviation stands for: each offset, with a zone that uses it.
static struct {
    long offset;
    char zone[128];
} meanings[MOST_MEANINGS];
static int meaning_count;

// Passes what only separates words, which people and zone files write differently. A sign before a digit counts.
static const char *past_separators(const char *text) {
    while (*text && (strchr(" _.'", *text) || (*text == '-' && !isdigit((unsigned char)text[1]))))
        text++;
    return text;
}

static bool is_same_name(const char *typed, const char *name) {
    for (;; typed++, name++) {
        typed = past_separators(typed);
        name = past_separators(name);
        if (tolower((unsigned char)*typed) != tolower((unsigned char)*name))
            return false;
        if (!*typed)
            return true;
    }
}

// Zone files spell São Paulo without its accent.
static const char *without_accents(tenon_call *call, const char *text) {
    char plain[128] = "", *in = (char *)text, *out = plain;
    size_t left = strlen(text), room = sizeof plain - 1;
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), previous = uselocale(unicode);
    iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if (converter != (iconv_t)-1) {
        iconv(converter, &in, &left, &out, &room);
        iconv_close(converter);
    }
    uselocale(previous);
    if (unicode)
        freelocale(unicode);
    return left == 0 ? tenon_format(call, "%s", plain) : text;
}

// The time in a zone or, for NULL, the machine's. The name of the zone that it holds lasts for ever.
static struct tm time_in(const char *zone, time_t moment) {
    char *previous = getenv("TZ") ? strdup(getenv("TZ")) : NULL;
    struct tm local = {0};
    if (zone)
        setenv("TZ", zone, 1);
    tzset();
    localtime_r(&moment, &local);
    if (previous)
        setenv("TZ", previous, 1);
    else
        unsetenv("TZ");
    free(previous);
    return local;
}

static int match_name(const char *zone) {
    const char *city = strrchr(zone, '/');
    bool is_exact = is_same_name(wanted_zone, zone);
    if (is_exact || (city && is_same_name(wanted_zone, city + 1)))
        snprintf(found_zone, sizeof found_zone, "%s", zone);
    return is_exact ? FTW_STOP : FTW_CONTINUE;
}

// Looks at each season of the coming year. Of the zones that share a meaning, the first in the alphabet is kept.
static int match_abbreviation(const char *zone) {
    for (int season = 0; season < 4 && strchr(zone, '/'); season++) {
        struct tm local = time_in(zone, time(NULL) + season * 91 * SECONDS_PER_DAY);
        if (!local.tm_zone || strcasecmp(local.tm_zone, wanted_zone) != 0)
            continue;
        int index = 0;
        while (index < meaning_count && meanings[index].offset != local.tm_gmtoff)
            index++;
        if (index == MOST_MEANINGS || (index < meaning_count && strcmp(meanings[index].zone, zone) < 0))
            continue;
        meaning_count += index == meaning_count;
        meanings[index].offset = local.tm_gmtoff;
        snprintf(meanings[index].zone, sizeof meanings[index].zone, "%s", zone);
    }
    return FTW_CONTINUE;
}

static int (*match_zone)(const char *zone);

// Zone files start with a capital, unlike the tables and the `posix` and `right` copies beside them.
static int visit_zone(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    if (place->level == 0)
        return FTW_CONTINUE;
    const char *name = path + sizeof zone_folder;
    if (!isupper((unsigned char)*name))
        return kind == FTW_D ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    return kind == FTW_D ? FTW_CONTINUE : match_zone(name);
}

static bool search_zones(const char *typed, int (*match)(const char *zone)) {
    wanted_zone = typed;
    match_zone = match;
    found_zone[0] = '\0';
    meaning_count = 0;
    nftw(zone_folder, visit_zone, 8, FTW_ACTIONRETVAL | FTW_PHYS);
    return found_zone[0] != '\0' || meaning_count > 0;
}

// Reads `UTC+2` or `GMT-3:30` as people mean it. Zone files and TZ give such names the opposite sign.
static const char *zone_at_offset(tenon_call *call, const char *typed) {
    char sign[2], hours[3], minutes[3] = "0";
    int end = 0;
    if (strncasecmp(typed, "UTC", 3) == 0 || strncasecmp(typed, "GMT", 3) == 0)
        typed += 3;
    sscanf(typed, " %1[+-]%2[0-9]%n", sign, hours, &end);
    if (end == 0)
        return NULL;
    typed += end + (typed[end] == ':');
    end = 0;
    sscanf(typed, "%2[0-9]%n", minutes, &end);
    if (typed[end] || end == 1 || atoi(hours) > 14 || atoi(minutes) > 59)
        return NULL;
    return tenon_format(call, "<%s%02d%02d>%c%s:%s", sign, atoi(hours), atoi(minutes), *sign == '+' ? '-' : '+', hours,
                        minutes);
}

static const char *spelling(tenon_call *call, struct tm time) {
    char text[128];
    strftime(text, sizeof text, "%A %Y-%m-%d %H:%M:%S %Z (UTC%z)", &time);
    return tenon_format(call, "%s", text);
}

// An abbreviation is a fixed offset. Out of its season the clocks of its zones show another time, which is given too.
static void reply_with_meanings(tenon_call *call, const char *abbreviation, time_t now) {
    const char *lines = "";
    for (int index = 0; index < meaning_count; index++) {
        time_t shifted = now + meanings[index].offset;
        struct tm fixed, actual = time_in(meanings[index].zone, now);
        gmtime_r(&shifted, &fixed);
        fixed.tm_gmtoff = meanings[index].offset;
        fixed.tm_zone = abbreviation;
        lines = tenon_format(call, "%s%s%s, as in %s", lines, index ? "\n" : "", spelling(call, fixed),
                             meanings[index].zone);
        if (actual.tm_gmtoff != fixed.tm_gmtoff)
            lines = tenon_format(call, "%s in another season. There it is now %s", lines, spelling(call, actual));
    }
    tenon_reply_text(call, "%s", lines);
}

static void current_time(tenon_call *call) {
    const char *typed = tenon_string(call, "zone", ""), *zone = without_accents(call, typed);
    const char *offset = zone_at_offset(call, zone);
    time_t now = time(NULL);
    pthread_mutex_lock(&zone_lock);
    if (!*typed || is_same_name(zone, "local"))
        tenon_reply_text(call, "%s", spelling(call, time_in(NULL, now)));
    else if (offset || search_zones(zone, match_name))
        tenon_reply_text(call, "%s", spelling(call, time_in(offset ? offset : found_zone, now)));
    else if (search_zones(zone, match_abbreviation))
        reply_with_meanings(call, zone, now);
    else
        tenon_fail(call, "Unknown time zone '%s'. Use a name like Europe/Paris or UTC.", typed);
    pthread_mutex_unlock(&zone_lock);
}

// Reads a date argument as its midnight in UTC, where every day is equally long. Fails the call if it is no date.
static bool read_date(tenon_call *call, const char *name, time_t *midnight) {
    const char *text = tenon_string(call, name, "");
    struct tm date = {0};
    if (is_same_name(text, "today")) {
        pthread_mutex_lock(&zone_lock);
        date = time_in(NULL, time(NULL));
        pthread_mutex_unlock(&zone_lock);
        date.tm_hour = date.tm_min = date.tm_sec = 0;
        *midnight = timegm(&date);
        return true;
    }
    const char *end = strptime(text, "%Y-%m-%d", &date);
    int day = date.tm_mday;
    *midnight = timegm(&date);
    // timegm carries February 30 into March, which shows as a changed day. strptime takes 24 for the year 0024.
    if (end && !*end && strspn(text, "0123456789") == 4 && date.tm_mday == day)
        return true;
    tenon_fail(call, "'%s' is not a date. Write %s as YYYY-MM-DD or today.", text, name);
    return false;
}

static void add_days(tenon_call *call) {
    time_t moment;
    if (!read_date(call, "date", &moment))
        return;
    moment += tenon_integer(call, "days", 0) * SECONDS_PER_DAY;
    char text[64];
    struct tm date;
    if (!gmtime_r(&moment, &date) || date.tm_year + 1900 < 1 || date.tm_year + 1900 > 9999) {
        tenon_fail(call, "The result is outside the years 1 to 9999.");
        return;
    }
    strftime(text, sizeof text, "%m-%d (%A)", &date);
    tenon_reply_text(call, "%04d-%s", date.tm_year + 1900, text);
}

static void days_between(tenon_call *call) {
    time_t start, end;
    if (read_date(call, "start", &start) && read_date(call, "end", &end))
        tenon_reply_text(call, "%lld", (long long)(end - start) / SECONDS_PER_DAY);
}

// clang-format off
static const char manifest[] = TENON_JSON({
    "name": "clock",
    "description": "The time in any zone, and arithmetic on dates.",
    "instructions": "Work out dates with add_days and days_between, never in your head.",
    "tools": [{
        "name": "current_time",
        "only_reads": true,
        "description": "Get the current date and time.",
        "parameters": {"type": "object", "additionalProperties": false, "properties": {
            "zone": {"type": "string", "description": "A time zone or city."}}},
        "examples": [{"arguments": {"zone": "Asia/Tokyo"}, "contains": "UTC+0900"}]
    }, {
        "name": "add_days",
        "only_reads": true,
        "description": "Get the date some days after a date.",
        "parameters": {"type": "object", "additionalProperties": false, "required": ["date", "days"], "properties": {
            "date": {"type": "string", "description": "YYYY-MM-DD or today."},
            "days": {"type": "integer", "minimum": -999999, "maximum": 999999}}},
        "examples": [{"arguments": {"date": "2024-02-28", "days": 2}, "output": "2024-03-01 (Friday)"}]
    }, {
        "name": "days_between",
        "only_reads": true,
        "description": "Count the days between two dates.",
        "parameters": {"type": "object", "additionalProperties": false, "required": ["start", "end"], "properties": {
            "start": {"type": "string", "description": "YYYY-MM-DD or today."},
            "end": {"type": "string", "description": "YYYY-MM-DD or today."}}},
        "examples": [{"arguments": {"start": "2024-01-01", "end": "2025-01-01"}, "output": "366"}]
    }]
});
// clang-format on

TENON_PLUGIN(manifest, {"current_time", current_time}, {"add_days", add_days}, {"days_between", days_between})
