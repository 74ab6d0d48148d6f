/// Whose prompts a task sends, where one process serves several clients.
///
/// A cache that any prompt could draw on would tell its sender, by its speed, how much of another's was guessed.
package enum PromptOwner {
    @TaskLocal package static var current: String?
}
