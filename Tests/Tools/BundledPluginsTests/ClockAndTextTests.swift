import PluginTestSupport
import TenonJSON
import TenonPlugins
import Testing

@Suite(.timeLimit(.minutes(5))) struct ClockTests {
    let clock: Plugin

    init() async throws {
        try await PluginFixture.buildBundled()
        clock = try await Plugin("clock")
    }

    @Test func findsAZoneByNameOrCity() async throws {
        for (zone, offset) in ["Asia/Tokyo": "+0900", "kolkata": "+0530", "Addis Ababa": "+0300", "utc": "+0000"] {
            #expect(try await clock.output("current_time", ["zone": .string(zone)]).hasSuffix("(UTC\(offset))"))
        }
        #expect(try await clock.failure("current_time", ["zone": "Atlantis"])?.contains("Unknown time zone") == true)
    }

    @Test(arguments: [
        ("São Paulo", "America/Sao_Paulo"), ("Zu\u{308}rich", "Europe/Zurich"), ("Europe/Zürich", "Europe/Zurich"),
        ("St. John’s", "America/St_Johns"), ("Port au Prince", "America/Port-au-Prince"),
    ])
    func findsACityAsPeopleSpellIt(typed: String, zone: String) async throws {
        let expected = try await clock.output("current_time", ["zone": .string(zone)]).suffix(14)
        #expect(try await clock.output("current_time", ["zone": .string(typed)]).hasSuffix(expected))
    }

    @Test func anAbbreviationGivesEachOfItsMeanings() async throws {
        #expect(try await clock.output("current_time", ["zone": "CEST"]).contains("CEST (UTC+0200)"))
        let several = try await clock.output("current_time", ["zone": "IST"])
        #expect(["+0530", "+0200", "+0100"].allSatisfy { several.contains("IST (UTC\($0))") }, "\(several)")
    }

    @Test func anOffsetIsEastOfGreenwichWhenPositive() async throws {
        for (zone, offset) in ["GMT+2": "+0200", "utc-3:30": "-0330", "+0545": "+0545", "Etc/GMT+2": "-0200"] {
            #expect(try await clock.output("current_time", ["zone": .string(zone)]).hasSuffix("(UTC\(offset))"))
        }
        for zone in ["UTC+25", "UTC+2:75", "UTC+", "UTC+2h"] {
            #expect(try await clock.failure("current_time", ["zone": .string(zone)]) != nil, "\(zone)")
        }
    }

    @Test func countsDaysAcrossLeapYears() async throws {
        #expect(try await clock.output("add_days", ["date": "2100-03-01", "days": -1]) == "2100-02-28 (Sunday)")
        #expect(try await clock.output("days_between", ["start": "2000-03-01", "end": "2000-02-28"]) == "-2")
        #expect(try await clock.failure("add_days", ["date": "2023-02-29", "days": 1])?.contains("not a date") == true)
        #expect(try await clock.failure("add_days", ["date": "24-01-02", "days": 1])?.contains("not a date") == true)
        #expect(try await clock.failure("add_days", ["date": "9999-12-31", "days": 1])?.contains("outside") == true)
    }
}

@Suite(.timeLimit(.minutes(5)), .enabled("Rust needs cargo.") { try await PluginFixture.hasCargo }) struct TextTests {
    @Test func countsAndChangesText() async throws {
        try await PluginFixture.buildBundled()
        let text = try await Plugin("text")
        #expect(try await text.output("count_text", ["text": "marée 🌊", "unit": "characters"]) == "7")
        #expect(try await text.output("count_text", ["text": "a\r\nb\r\n", "unit": "lines"]) == "2")
        #expect(try await text.output("count_matches", ["text": "Strawberry", "find": "R"]) == "3")
        #expect(try await text.output("transform_text", ["text": "é\"🌊", "operation": "reverse"]) == "🌊\"é")
        #expect(try await text.failure("count_matches", ["text": "a", "find": ""]) == "find must not be empty.")
    }
}
