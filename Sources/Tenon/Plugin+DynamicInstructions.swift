public import TenonPlugins
public import TenonSession

extension Plugin: DynamicInstructions {
    /// The plugin's current tools, so that it goes into a profile's body as a tool would.
    public var body: some DynamicInstructions { tools }
}
