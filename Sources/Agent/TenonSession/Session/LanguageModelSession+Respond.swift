public import TenonSDK

extension LanguageModelSession {
    /// Answers a prompt with text.
    @discardableResult
    public nonisolated(nonsending) func respond(
        to prompt: some PromptRepresentable, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) async throws -> Response<String> {
        try await answer(Transcript.Prompt(prompt, options: options, context: contextOptions, metadata: metadata))
    }

    /// Answers a built prompt with text.
    @discardableResult
    public nonisolated(nonsending) func respond(
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:], @PromptBuilder prompt: () throws -> Prompt
    ) async throws -> Response<String> {
        try await answer(Transcript.Prompt(prompt(), options: options, context: contextOptions, metadata: metadata))
    }

    /// Answers a prompt with a value that satisfies a schema.
    @discardableResult
    public nonisolated(nonsending) func respond(
        to prompt: some PromptRepresentable, schema: GenerationSchema, includeSchemaInPrompt: Bool = true,
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) async throws -> Response<GeneratedContent> {
        try await answer(
            Transcript.Prompt(
                prompt, schema: schema, includeSchema: includeSchemaInPrompt, options: options, context: contextOptions,
                metadata: metadata))
    }

    /// Answers a built prompt with a value that satisfies a schema.
    @discardableResult
    public nonisolated(nonsending) func respond(
        schema: GenerationSchema, includeSchemaInPrompt: Bool = true, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:],
        @PromptBuilder prompt: () throws -> Prompt
    ) async throws -> Response<GeneratedContent> {
        try await answer(
            Transcript.Prompt(
                prompt(), schema: schema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }

    /// Answers a prompt with a value of a type.
    @discardableResult
    public nonisolated(nonsending) func respond<Content: Generable>(
        to prompt: some PromptRepresentable, generating type: Content.Type = Content.self,
        includeSchemaInPrompt: Bool = true, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) async throws -> Response<Content> {
        try await answer(
            Transcript.Prompt(
                prompt, schema: type.generationSchema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }

    /// Answers a built prompt with a value of a type.
    @discardableResult
    public nonisolated(nonsending) func respond<Content: Generable>(
        generating type: Content.Type = Content.self, includeSchemaInPrompt: Bool = true,
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:], @PromptBuilder prompt: () throws -> Prompt
    ) async throws -> Response<Content> {
        try await answer(
            Transcript.Prompt(
                prompt(), schema: type.generationSchema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }
}
