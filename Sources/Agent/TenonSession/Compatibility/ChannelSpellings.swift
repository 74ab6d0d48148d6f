// Apple's framework has a type for each kind of event, where Tenon has one generic action.
extension LanguageModelExecutorGenerationChannel {
    /// Events of the response.
    public enum Response {
        /// A change to the response.
        public typealias Action = LanguageModelExecutorGenerationChannel.Action<Transcript.Response>
    }

    /// Events of the reasoning.
    public enum Reasoning {
        /// A change to the reasoning.
        public typealias Action = LanguageModelExecutorGenerationChannel.Action<Transcript.Reasoning>
    }

    /// Events of the tool calls.
    public enum ToolCalls {
        /// A change to the tool calls.
        public typealias Action = LanguageModelExecutorGenerationChannel.Action<Transcript.ToolCalls>

        /// Events of one call.
        public enum ToolCall {
            /// A change to one call.
            public typealias Action = LanguageModelExecutorGenerationChannel.Action<Transcript.ToolCall>
        }
    }

    /// A request's token counts.
    public typealias Usage = LanguageModelSession.Usage
}
