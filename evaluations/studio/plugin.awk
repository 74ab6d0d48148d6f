# class ID: title, time, teacher, places.  member NAME: credits.  booking ID NAME.  messages NAME: texts.

function handle(tool, a, b,    ids, size, i, id, name, key) {
    size = all("class ", ids)
    if (tool == "list_classes") {
        for (i = 1; i <= size; i++)
            print title(ids[i]) ", taught by " field("class " ids[i], 3) ", free places: " free(ids[i])
    } else if (tool == "class_roster") {
        id = class(a)
        size = all("booking " id " ", ids)
        print title(id) ". Booked: " size
        for (i = 1; i <= size; i++) print ids[i]
    } else if (tool == "find_member") {
        name = member(a)
        print name ", credits: " field("member " name, 1)
        for (i = 1; i <= size; i++)
            if (("booking " ids[i] " " name) in records) print "Booked on " title(ids[i])
    } else if (tool == "book_place") {
        key = "booking " (id = class(a)) " " (name = member(b))
        if (key in records) fail(name " is already booked on " title(id) ".")
        if (!free(id)) fail(title(id) " is full.")
        put(key, "booked")
        print "Booked " name " on " title(id) "."
    } else if (tool == "cancel_place") {
        key = "booking " (id = class(a)) " " (name = member(b))
        if (!(key in records)) fail(name " is not booked on " title(id) ".")
        remove(key)
        print "Cancelled " name "'s place on " title(id) "."
    } else if (tool == "add_credits") {
        key = "member " (name = member(a))
        set(key, 1, field(key, 1) + b)
        print "Added " b ". " name " now has " field(key, 1) " credits."
    } else if (tool == "send_message") {
        key = "messages " (name = member(a))
        put(key, key in records ? records[key] "\t" b : b)
        print "Sent to " name "."
    }
}

function class(id) { return named("class", id, "Take an id from list_classes.") }

function member(name) { return named("member", name, "Give the name of one member.") }

function title(id) { return id ": " field("class " id, 1) ", " field("class " id, 2) }

function free(id,    names) { return field("class " id, 4) - all("booking " id " ", names) }
