import CSQLite
import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

/// The app that owns a database, and keeps it open.
private final class Owner {
    private var handle: OpaquePointer?

    init(_ url: URL, journal: String = "WAL") throws {
        sqlite3_open(url.path, &handle)
        try run("PRAGMA journal_mode = \(journal); CREATE TABLE tides (port TEXT PRIMARY KEY, height REAL)")
        try run("INSERT INTO tides VALUES ('Oban', 3.5)")
    }

    deinit { sqlite3_close(handle) }

    func run(_ sql: String) throws { try #require(sqlite3_exec(handle, sql, nil, nil, nil) == SQLITE_OK) }
}

@Suite(.timeLimit(.minutes(5))) struct SQLiteTests {
    let scratch: ScratchFolder
    let database: URL

    init() throws {
        scratch = try ScratchFolder()
        database = scratch["tide tables?#é.db"]
    }

    private func sqlite(_ isolation: Plugin.Isolation = .sandboxed) async throws -> Plugin {
        try await Plugin("sqlite", options: .init(isolation: isolation, configuration: ["path": database.path]))
    }

    @Test(arguments: ["WAL", "DELETE"]) func readsAnIdleDatabaseAndLeavesNoTrace(journal: String) async throws {
        _ = try Owner(database, journal: journal)
        let sqlite = try await sqlite()
        let card = "Table tides, 1 row:\n- port TEXT PRIMARY KEY: 'Oban'\n- height REAL: 3.5\nRows:\nOban | 3.5"
        #expect(try await sqlite.output("list_tables") == card)
        #expect(try await sqlite.output("describe_table", ["table": "tides"]) == card)
        #expect(try await sqlite.output("query", ["sql": "SELECT * FROM tides;"]) == "port | height\nOban | 3.5")
        #expect(
            try await sqlite.failure("query", ["sql": "SELECT * FROM tide"])?.contains("tides(port, height)") == true)
        #expect(scratch.names.count == 1)
    }

    @Test func onlyALargeDatabaseLooksUpTheTablesThatAQuestionIsAbout() async throws {
        let owner = try Owner(database)
        defer { extendLifetime(owner) }
        let sqlite = try await sqlite()
        let question: JSON = ["query": "How high is the tide at each port?"]
        #expect(try await sqlite.failure("find_tables", question)?.contains("list_tables") == true)
        for number in 1...60 { try owner.run("CREATE TABLE ledger_\(number) (account TEXT, amount REAL)") }
        #expect(
            try await sqlite.output("find_tables", question)
                == "Table tides, 1 row:\n- port TEXT PRIMARY KEY: 'Oban'\n- height REAL: 3.5")
    }

    @Test func seesWhatALiveWALDatabaseHasCommitted() async throws {
        let owner = try Owner(database)
        let sqlite = try await sqlite()
        let count: JSON = ["sql": "SELECT count(*) AS n FROM tides"]
        try owner.run("BEGIN; INSERT INTO tides VALUES ('Wick', 2)")
        #expect(try await sqlite.output("query", count) == "n\n1")
        try owner.run("COMMIT")
        #expect(try await sqlite.output("query", count) == "n\n2")
    }

    @Test func changesNothingEvenWithoutTheSandbox() async throws {
        _ = try Owner(database, journal: "DELETE")
        let sqlite = try await sqlite(.unsandboxed)
        let before = try Data(contentsOf: database)
        let statements = [
            "DELETE FROM tides", "SELECT 1; DROP TABLE tides", "PRAGMA journal_mode = WAL",
            "ATTACH '\(scratch["other.db"].path)' AS other", "VACUUM INTO '\(scratch["copy.db"].path)'",
        ]
        for sql in statements {
            #expect(try await sqlite.failure("query", ["sql": .string(sql)])?.contains("read-only") == true, "\(sql)")
        }
        #expect(try Data(contentsOf: database) == before && scratch.names.count == 1)
    }

    @Test func saysWhenItCutsRows() async throws {
        _ = try Owner(database)
        let sqlite = try await sqlite()
        let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
        #expect(try await sqlite.output("query", ["sql": .string(endless)]).contains("\n50\n[Cut after 50 rows."))
        #expect(try await sqlite.output("query", ["sql": "\(endless) LIMIT 50"]).hasSuffix("\n50"))
    }

    @Test func aFileThatIsNoDatabaseIsRefusedAtTheStart() async throws {
        await #expect(throws: TenonError.self) { try await sqlite() }
        try scratch.write(String(repeating: "High water. ", count: 100), to: database.lastPathComponent)
        let error = await #expect(throws: TenonError.self) { try await sqlite() }
        #expect(error?.message.contains("not a database") == true)
    }

    @Test func aQueryThatFindsNothingShowsHowValuesAreSpelled() async throws {
        _ = try Owner(database)
        #expect(
            try await sqlite().output("query", ["sql": "SELECT height FROM tides WHERE port = 'oban'"])
                == "No rows.\n[tides.port holds 'Oban']")
    }

    @Test func theModelIsToldTheTablesUnlessTheyAreTooMany() async throws {
        let owner = try Owner(database)
        #expect(try await sqlite().instructions.contains("\nTable tides, 1 row:\n"))
        for number in 1...40 { try owner.run("CREATE TABLE buoys_\(number) (port REFERENCES tides, lit)") }
        #expect(try await sqlite().instructions.contains("\nbuoys_1(port REFERENCES tides(port), lit)\n"))
        for number in 1...100 { try owner.run("CREATE TABLE soundings_\(number) (port, depth)") }
        #expect(try await sqlite().instructions.contains("\n(Call list_tables to see.)\n"))
    }

    @Test func aNameInDoubleQuotesIsNeverAStringUnlessAViewSaysSo() async throws {
        try Owner(database).run(#"CREATE VIEW west AS SELECT * FROM tides WHERE port = "Oban""#)
        let sqlite = try await sqlite()
        let failure = try await sqlite.failure("query", ["sql": #"SELECT * FROM tides WHERE port = "Oban""#])
        #expect(failure?.contains("no such column: Oban. If it is a value, write 'Oban'.") == true)
        #expect(
            try await sqlite.output("query", ["sql": #"SELECT "port", '"x"' AS y FROM west -- "z""#])
                == "port | y\nOban | \"x\"")
    }

    @Test func otherEnginesDateFunctionsGetSQLitesOwn() async throws {
        _ = try Owner(database)
        let sqlite = try await sqlite()
        let idioms = [
            "YEAR(port)": "strftime('%Y'", "EXTRACT(MONTH FROM port)": "%m", "DATEDIFF(port, port)": "julianday(b)",
            "port - INTERVAL 3 DAY": "'-30 days'", "NOW()": "date('now')",
        ]
        for (call, advice) in idioms {
            #expect(
                try await sqlite.failure("query", ["sql": .string("SELECT \(call) FROM tides")])?.contains(advice)
                    == true, "\(call)")
        }
    }

    @Test func onlyADivisionThatLosesARemainderIsPointedOut() async throws {
        _ = try Owner(database)
        let sqlite = try await sqlite()
        #expect(
            try await sqlite.output("query", ["sql": "SELECT 8 / 2 AS a, height / 2 AS b, '7/2' AS c FROM tides"])
                == "a | b | c\n4 | 1.75 | 7/2")
        #expect(
            try await sqlite.output("query", ["sql": "SELECT count(*) / 8 * 100 AS a FROM tides"])
                == "a\n0\n[Dividing whole numbers dropped a remainder. With * 1.0 / in place of /, the result is 12.5]")
    }

    @Test func anExtremeComesWithItsRow() async throws {
        let owner = try Owner(database)
        try owner.run("INSERT INTO tides VALUES ('Wick', 2)")
        #expect(
            try await sqlite().output("query", ["sql": "SELECT min(height) AS h FROM tides;"])
                == "h\n2.0\n[A row with that value: port = Wick, height = 2.0]")
    }
}
