/// Every hook runs, the outermost first, and may write the session's history. One that throws ends the turn.
extension LanguageModelSession.DynamicProfile {
    /// Runs once a prompt has joined the transcript, before the first request.
    public func onPrompt(
        @_inheritActorContext perform action:
            nonisolated(nonsending) sending @escaping (Transcript.Prompt) async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .prompt(let prompt) = $0 { try await action(prompt) } }
    }

    /// Runs once a prompt has joined the transcript, before the first request.
    public func onPrompt(
        @_inheritActorContext perform action: nonisolated(nonsending) sending @escaping () async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .prompt = $0 { try await action() } }
    }

    /// Runs after the model has reasoned.
    public func onReasoning(
        @_inheritActorContext perform action:
            nonisolated(nonsending) sending @escaping (Transcript.Reasoning) async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .reasoning(let reasoning) = $0 { try await action(reasoning) } }
    }

    /// Runs after the model has reasoned.
    public func onReasoning(
        @_inheritActorContext perform action: nonisolated(nonsending) sending @escaping () async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .reasoning = $0 { try await action() } }
    }

    /// Runs before each call. Throwing `ToolFailure` refuses the call and tells the model why.
    public func onToolCall(
        @_inheritActorContext perform action:
            nonisolated(nonsending) sending @escaping (Transcript.ToolCall) async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .toolCall(let call) = $0 { try await action(call) } }
    }

    /// Runs before each call. Throwing `ToolFailure` refuses the call and tells the model why.
    public func onToolCall(
        @_inheritActorContext perform action: nonisolated(nonsending) sending @escaping () async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .toolCall = $0 { try await action() } }
    }

    /// Runs after each call, in the order in which the model wrote them.
    public func onToolOutput(
        @_inheritActorContext perform action:
            nonisolated(nonsending) sending @escaping (Transcript.ToolCall, Transcript.ToolOutput) async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .toolOutput(let call, let output) = $0 { try await action(call, output) } }
    }

    /// Runs after each call, in the order in which the model wrote them.
    public func onToolOutput(
        @_inheritActorContext perform action: nonisolated(nonsending) sending @escaping () async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .toolOutput = $0 { try await action() } }
    }

    /// Runs after the turn's answer, and not after a round of calls.
    public func onResponse(
        @_inheritActorContext perform action:
            nonisolated(nonsending) sending @escaping (Transcript.Response) async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .response(let response) = $0 { try await action(response) } }
    }

    /// Runs after the turn's answer, and not after a round of calls.
    public func onResponse(
        @_inheritActorContext perform action: nonisolated(nonsending) sending @escaping () async throws -> Void
    ) -> some DynamicProfile {
        hook { if case .response = $0 { try await action() } }
    }

    /// Runs when this profile comes into use, the first time included.
    public func onActivate(@_inheritActorContext perform action: sending @escaping @isolated(any) () async -> Void)
        -> some DynamicProfile
    {
        configured { $0.activations.append(Activation(identity: $0.identity, moment: .activate, perform: action)) }
    }

    /// Runs when another profile takes this one's place, before that one is activated.
    public func onDeactivate(@_inheritActorContext perform action: sending @escaping @isolated(any) () async -> Void)
        -> some DynamicProfile
    {
        configured { $0.activations.append(Activation(identity: $0.identity, moment: .deactivate, perform: action)) }
    }

    private func hook(_ perform: nonisolated(nonsending) @escaping (Hook.Event) async throws -> Void)
        -> some DynamicProfile
    {
        configured { $0.hooks.append(Hook(perform: perform)) }
    }
}
