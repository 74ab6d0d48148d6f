#!/usr/bin/awk -f
# The start of a stateful plugin, which a setting's own script completes with `handle(tool, a, b)`.
# records.tsv has a line for each record: a key such as "class C1", and then its fields.

BEGIN {
    while ((getline line < "records.tsv") > 0) {
        tab = index(line, "\t")
        put(substr(line, 1, tab - 1), substr(line, tab + 1))
    }
    close("records.tsv")
    changed = 0
    for (n = 2; n < ARGC; n++) gsub(/[\t\r\n]+/, " ", ARGV[n])
    handle(ARGV[1], ARGV[2], ARGV[3])
    if (changed)
        for (n = 1; n <= count; n++)
            if (keys[n] in records) print keys[n] "\t" records[keys[n]] > "records.tsv"
}

function put(key, fields) {
    if (!(key in records)) keys[++count] = key
    records[key] = fields
    changed = 1
}

function remove(key) {
    delete records[key]
    changed = 1
}

function field(key, number,    parts) {
    split(records[key], parts, "\t")
    return parts[number]
}

function set(key, number, value,    parts, size, i, fields) {
    size = split(records[key], parts, "\t")
    parts[number] = value
    for (i = 1; i <= size; i++) fields = fields (i > 1 ? "\t" : "") parts[i]
    put(key, fields)
}

# Fills `found` with the rest of each key that starts with the prefix, and returns how many there are.
function all(prefix, found,    i, size) {
    for (i = 1; i <= count; i++)
        if (index(keys[i], prefix) == 1) found[++size] = substr(keys[i], length(prefix) + 1)
    return size + 0
}

# The stored name of a record, which may be given in any case, or by a first word that only one has.
function named(kind, name, remedy,    names, size, i, matches, latest) {
    size = all(kind " ", names)
    for (i = 1; i <= size; i++)
        if (index(tolower(names[i]) " ", tolower(name) " ") == 1) {
            matches++
            latest = names[i]
        }
    if (matches != 1) fail("There is no " kind " '" name "'. " remedy)
    return latest
}

function fail(message) {
    print message > "/dev/stderr"
    exit 1
}
