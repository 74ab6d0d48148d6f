import TenonJSON
import Testing

@testable import TenonRemote

@Test(arguments: [(2, 1000), (9, 250)]) func theStoreForgetsWhatWasUsedLeastRecently(responses: Int, bytes: Int) {
    let store = ResponseStore(mostResponses: responses, mostBytes: bytes)
    let ids = (0..<4).map { _ in ResponseStore.ID() }
    func keep(_ index: Int, size: Int = 100) {
        store.keep([:], after: [.string(String(repeating: "x", count: size))], under: ids[index])
    }
    keep(0)
    keep(1)
    _ = store.response(id: "\(ids[0])")
    keep(2)
    keep(3, size: 2000)
    #expect(ids.map { store.response(id: "\($0)") != nil } == [true, false, true, false])
}
