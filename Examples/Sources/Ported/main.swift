// Code as it is written for Apple's framework. Only the package's manifest knows of Tenon.

#if canImport(FoundationModels) && canImport(FoundationModelsUtilities)
    import FoundationModels
    import FoundationModelsUtilities

    struct Tide: Tool {
        let description = "Gives the time of high water at a port."

        @Generable struct Arguments { var port: String }

        func call(arguments: Arguments) async throws -> String { "06:12" }
    }

    extension LanguageModelSession.DynamicProfile {
        /// An app's own modifier takes the place of the library's.
        func droppingCompletedToolCalls() -> some LanguageModelSession.DynamicProfile {
            onToolCall { call in print("The app's own modifier saw \(call.toolName).") }
        }
    }

    let session = LanguageModelSession(profile: LanguageModelSession.Profile { Tide() }.droppingCompletedToolCalls())
    print(try await session.respond(to: "When is high water at Oban?").content)
#endif
