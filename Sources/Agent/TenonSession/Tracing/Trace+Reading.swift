package import FoundationEssentials
import TenonJSON
import TenonSupport

extension Trace {
    /// The events of a trace that was saved, by their start. Kinds that a later release adds are passed over.
    package static func events(in url: URL) throws -> [Event] {
        let document = JSONReader(try TextFile(url, limit: 1 << 30).json(), source: url.path)
        guard let header = document["otherData"], header.json["format"]?.string == format else {
            throw document.fault("is not a trace of Tenon's. Record one with --trace.")
        }
        guard try header.required("version").integer() <= version else {
            throw document.fault("was written by a newer Tenon. Update this one to read it.")
        }
        func time(_ field: JSONReader?) throws -> Duration { .microseconds(try field?.integer(UInt64.self) ?? 0) }
        return try document.required("traceEvents").elements().compactMap { event in
            guard let kind = Event.Kind(rawValue: try event.required("cat").string()) else { return nil }
            return Event(
                kind: kind, name: try event.required("name").string(), start: try time(event.required("ts")),
                duration: try time(event["dur"]), details: event["args"]?.json ?? [:])
        }
        .sorted { $0.start < $1.start }
    }
}
