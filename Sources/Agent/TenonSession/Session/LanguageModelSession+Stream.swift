public import TenonSDK

extension LanguageModelSession {
    /// Answers a prompt with growing snapshots of text.
    public func streamResponse(
        to prompt: some PromptRepresentable, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) -> sending ResponseStream<String> {
        ResponseStream(
            self, answering: Transcript.Prompt(prompt, options: options, context: contextOptions, metadata: metadata))
    }

    /// Answers a built prompt with growing snapshots of text.
    public func streamResponse(
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:], @PromptBuilder prompt: () throws -> Prompt
    ) rethrows -> sending ResponseStream<String> {
        try ResponseStream(
            self, answering: Transcript.Prompt(prompt(), options: options, context: contextOptions, metadata: metadata))
    }

    /// Answers a prompt with growing snapshots of a value that satisfies a schema.
    public func streamResponse(
        to prompt: some PromptRepresentable, schema: GenerationSchema, includeSchemaInPrompt: Bool = true,
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) -> sending ResponseStream<GeneratedContent> {
        ResponseStream(
            self,
            answering: Transcript.Prompt(
                prompt, schema: schema, includeSchema: includeSchemaInPrompt, options: options, context: contextOptions,
                metadata: metadata))
    }

    /// Answers a built prompt with growing snapshots of a value that satisfies a schema.
    public func streamResponse(
        schema: GenerationSchema, includeSchemaInPrompt: Bool = true, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:],
        @PromptBuilder prompt: () throws -> Prompt
    ) rethrows -> sending ResponseStream<GeneratedContent> {
        try ResponseStream(
            self,
            answering: Transcript.Prompt(
                prompt(), schema: schema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }

    /// Answers a prompt with growing snapshots of a value of a type.
    public func streamResponse<Content: Generable>(
        to prompt: some PromptRepresentable, generating type: Content.Type = Content.self,
        includeSchemaInPrompt: Bool = true, options: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) -> sending ResponseStream<Content> {
        ResponseStream(
            self,
            answering: Transcript.Prompt(
                prompt, schema: type.generationSchema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }

    /// Answers a built prompt with growing snapshots of a value of a type.
    public func streamResponse<Content: Generable>(
        generating type: Content.Type = Content.self, includeSchemaInPrompt: Bool = true,
        options: GenerationOptions = GenerationOptions(), contextOptions: ContextOptions = ContextOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:], @PromptBuilder prompt: () throws -> Prompt
    ) rethrows -> sending ResponseStream<Content> {
        try ResponseStream(
            self,
            answering: Transcript.Prompt(
                prompt(), schema: type.generationSchema, includeSchema: includeSchemaInPrompt, options: options,
                context: contextOptions, metadata: metadata))
    }
}
