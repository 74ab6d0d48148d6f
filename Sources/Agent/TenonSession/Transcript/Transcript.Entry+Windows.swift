extension [Transcript.Entry] {
    /// The history with ever more of its oldest turns left out, down to the last turn alone.
    ///
    /// Each window keeps at least half of the turns of the one before. Cuts fall on multiples of a power of two, so the
    /// first window that fits stays the same while the history grows, and the model need not read it again.
    package var shrinkingWindows: [ArraySlice<Transcript.Entry>] {
        let starts: [Int] = indices.filter { self[$0].isPrompt }
        var windows: [ArraySlice<Transcript.Entry>] = [self[...]]
        var cut = 0
        while case let kept = starts.count - cut, kept > 1 {
            let step = 1 << (Int.bitWidth - 1 - (kept / 2).leadingZeroBitCount)
            cut += step - cut % step
            windows.append(self[starts[cut]...])
        }
        return windows
    }
}
