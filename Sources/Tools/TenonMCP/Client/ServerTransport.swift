/// Carries messages to a server. What comes back goes to an ``Inbox``.
protocol ServerTransport: Sendable {
    /// Never waits. `headers` repeat some of a call's arguments, for a transport that has headers.
    func send(_ message: RPCMessage, headers: [String: String])
    func stop()
    func waitForEnd() async
}
