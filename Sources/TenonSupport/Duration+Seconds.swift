extension Duration {
    /// The length of time in seconds.
    package var seconds: Double { self / .seconds(1) }
}
