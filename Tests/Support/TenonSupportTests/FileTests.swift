import Foundation
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite struct FileTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    @Test func aFailedWriteKeepsTheOldContentAndLeavesNothingElse() throws {
        let url = try folder.write("old", to: "notes")
        #expect(throws: CancellationError.self) {
            try File.replace(url) {
                try $0.write("half")
                throw CancellationError()
            }
        }
        #expect(try TextFile(url).text == "old")
        #expect(folder.names == ["notes"])
    }

    @Test func aFullDiskIsNamedWithItsRemedy() throws {
        let error = #expect(throws: TenonError.self) {
            try File(URL(filePath: "/dev/full"), flags: O_WRONLY).write("x")
        }
        #expect(error?.message == "Cannot write /dev/full: No space left on device. Free some space and try again.")
    }

    @Test func textReadsTheSameFromAnyEditor() throws {
        let file = try TextFile(folder.write("\u{FEFF}1\r\n\r\n  \r\n[2] \r\n", to: "cases"))
        #expect(try file.jsonLines().map(\.value) == [1, [2]])
        #expect(try file.jsonLines().map(\.line) == [1, 4])
    }

    @Test func anEndlessFileIsRefused() {
        let error = #expect(throws: TenonError.self) { try TextFile(URL(filePath: "/dev/zero"), limit: 1000) }
        #expect(error?.code == .limitExceeded)
    }

    @Test func aLockHasOneHolder() async throws {
        let holder = try await File.lock(folder["lock"])
        #expect(try !File(reading: folder["lock"]).tryLock())
        withExtendedLifetime(holder) {}
    }
}
