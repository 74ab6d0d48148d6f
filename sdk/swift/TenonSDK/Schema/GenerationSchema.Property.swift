extension GenerationSchema {
    /// A named part of a struct's schema.
    public struct Property: Sendable {
        let member: SchemaNode.Member

        /// Describes a property that is always generated.
        public init<Value: Generable>(
            name: String, description: String? = nil, type: Value.Type, guides: [GenerationGuide<Value>] = []
        ) {
            member = .init(name: name, description: description, node: .type(type, guides: guides))
        }

        /// Describes a property that the model may leave out.
        public init<Value: Generable>(
            name: String, description: String? = nil, type: Value?.Type, guides: [GenerationGuide<Value>] = []
        ) {
            member = .init(
                name: name, description: description, node: .type(Value.self, guides: guides), isOptional: true)
        }

        /// Describes a string that matches regular expressions.
        public init<Output>(name: String, description: String? = nil, type: String.Type, guides: [Regex<Output>]) {
            self.init(name: name, description: description, type: type, guides: guides.map(GenerationGuide.pattern))
        }

        /// Describes a string that matches regular expressions, which the model may leave out.
        public init<Output>(name: String, description: String? = nil, type: String?.Type, guides: [Regex<Output>]) {
            self.init(name: name, description: description, type: type, guides: guides.map(GenerationGuide.pattern))
        }
    }
}
