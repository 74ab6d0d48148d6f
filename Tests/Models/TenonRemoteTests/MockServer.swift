import Foundation
import Synchronization
import TenonRemote
import TenonSession
import TestSupport

extension LoopbackServer {
    var model: ChatCompletionsLanguageModel { ChatCompletionsLanguageModel(name: "mock", url: url) }
}

final class Tide: Tool {
    @Generable struct Arguments { let port: String }

    let name: String
    let description = "Finds high water."
    private let seen = Mutex<[String]>([])

    init(name: String = "tide") { self.name = name }

    var ports: [String] { seen.withLock { $0.sorted() } }

    func call(arguments: Arguments) async throws -> String {
        seen.withLock { $0.append(arguments.port) }
        return "noon at \(arguments.port)"
    }
}
