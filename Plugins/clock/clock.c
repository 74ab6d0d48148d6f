// The time in a zone, and arithmetic on dates.

#define _GNU_SOURCE

#include "tenon_plugin.h"

#include <ctype.h>
#include <ftw.h>
#include <pthread.h>
#include <time.h>

enum { SECONDS_PER_DAY = 86400 };

static const char zone_folder[] = "/usr/share/zoneinfo";

// The C library has one time zone for the whole process, and nftw passes no context, so both sit behind this lock.
static pthread_mutex_t zone_lock = PTHREAD_MUTEX_INITIALIZER;
static const char *wanted_zone;
static char found_zone[128];

static bool is_same_name(const char *typed, const char *name) {
    for (; *typed && *name; typed++, name++) {
        if (tolower((unsigned char)(*typed == ' ' ? '_' : *typed)) != tolower((unsigned char)*name))
            return false;
    }
    return *typed == *name;
}

// Zone files start with a capital, unlike the tables and the `posix` and `right` copies beside them.
static int visit_zone(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    if (place->level == 0)
        return FTW_CONTINUE;
    const char *name = path + sizeof zone_folder;
    if (!isupper((unsigned char)*name))
        return kind == FTW_D ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    bool is_exact = is_same_name(wanted_zone, name);
    if (kind == FTW_D || !(is_exact || is_same_name(wanted_zone, path + place->base)))
        return FTW_CONTINUE;
    snprintf(found_zone, sizeof found_zone, "%s", name);
    return is_exact ? FTW_STOP : FTW_CONTINUE;
}

// Accepts a bare city too, since that is what a small model tends to write.
static bool find_zone(const char *typed) {
    wanted_zone = typed;
    found_zone[0] = '\0';
    nftw(zone_folder, visit_zone, 8, FTW_ACTIONRETVAL | FTW_PHYS);
    return found_zone[0] != '\0';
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

static void reply_with_time(tenon_call *call) {
    char text[128];
    time_t now = time(NULL);
    struct tm local;
    tzset();
    strftime(text, sizeof text, "%A %Y-%m-%d %H:%M:%S %Z (UTC%z)", localtime_r(&now, &local));
    tenon_reply_text(call, "%s", text);
}

static void reply_with_time_in(tenon_call *call, const char *zone) {
    const char *previous = getenv("TZ") ? tenon_keep(call, strdup(getenv("TZ"))) : NULL;
    setenv("TZ", zone, 1);
    reply_with_time(call);
    if (previous)
        setenv("TZ", previous, 1);
    else
        unsetenv("TZ");
    tzset();
}

static void current_time(tenon_call *call) {
    const char *zone = tenon_string(call, "zone", "");
    const char *offset = zone_at_offset(call, zone);
    pthread_mutex_lock(&zone_lock);
    if (!*zone || is_same_name(zone, "local"))
        reply_with_time(call);
    else if (offset)
        reply_with_time_in(call, offset);
    else if (find_zone(zone))
        reply_with_time_in(call, found_zone);
    else
        tenon_fail(call, "Unknown time zone '%s'. Use a name like Europe/Paris or UTC.", zone);
    pthread_mutex_unlock(&zone_lock);
}

// Reads a date argument as its midnight in UTC, where every day is equally long. Fails the call if it is no date.
static bool read_date(tenon_call *call, const char *name, time_t *midnight) {
    const char *text = tenon_string(call, name, "");
    struct tm date = {0};
    if (is_same_name(text, "today")) {
        time_t now = time(NULL);
        pthread_mutex_lock(&zone_lock);
        localtime_r(&now, &date);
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
        "description": "Get the current date and time.",
        "parameters": {"type": "object", "additionalProperties": false, "properties": {
            "zone": {"type": "string", "description": "A time zone or city."}}},
        "examples": [{"arguments": {"zone": "Asia/Tokyo"}, "contains": "UTC+0900"}]
    }, {
        "name": "add_days",
        "description": "Get the date some days after a date.",
        "parameters": {"type": "object", "additionalProperties": false, "required": ["date", "days"], "properties": {
            "date": {"type": "string", "description": "YYYY-MM-DD or today."},
            "days": {"type": "integer", "minimum": -999999, "maximum": 999999}}},
        "examples": [{"arguments": {"date": "2024-02-28", "days": 2}, "output": "2024-03-01 (Friday)"}]
    }, {
        "name": "days_between",
        "description": "Count the days between two dates.",
        "parameters": {"type": "object", "additionalProperties": false, "required": ["start", "end"], "properties": {
            "start": {"type": "string", "description": "YYYY-MM-DD or today."},
            "end": {"type": "string", "description": "YYYY-MM-DD or today."}}},
        "examples": [{"arguments": {"start": "2024-01-01", "end": "2025-01-01"}, "output": "366"}]
    }]
});
// clang-format on

TENON_PLUGIN(manifest, {"current_time", current_time}, {"add_days", add_days}, {"days_between", days_between})
