# ticket ID: status, priority, assignee, opened, customer, subject, message.  notes ID: texts.  colleague NAME: team.

function handle(tool, a, b,    ids, size, i, id, key) {
    if (tool == "list_tickets") {
        size = all("ticket ", ids)
        for (i = 1; i <= size; i++)
            if (field("ticket " ids[i], 1) == "open") print summary(ids[i])
        return
    }
    key = "ticket " (id = named("ticket", a, "Take an id from list_tickets."))
    if (tool == "show_ticket") {
        print summary(id) "\nStatus: " field(key, 1) "\nMessage: " field(key, 7)
        if (("notes " id) in records) print "Notes: " records["notes " id]
    } else if (tool == "assign_ticket") {
        set(key, 3, named("colleague", b, "Give the name of one colleague."))
        print "Assigned " id " to " field(key, 3) "."
    } else if (tool == "set_priority") {
        set(key, 2, b)
        print id " now has " b " priority."
    } else if (tool == "add_note") {
        key = "notes " id
        put(key, key in records ? records[key] "\t" b : b)
        print "Added the note to " id "."
    } else if (tool == "close_ticket") {
        if (field(key, 1) == "closed") fail(id " is already closed.")
        set(key, 1, "closed")
        print "Closed " id "."
    }
}

function summary(id,    key) {
    key = "ticket " id
    return id " from " field(key, 5) ": " field(key, 6) " (opened " field(key, 4) ", priority " field(key, 2) \
        ", assigned to " field(key, 3) ")"
}
