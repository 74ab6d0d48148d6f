import CSQLite

extension Database {
    /// Carries a closure through SQLite's context pointer.
    private final class Box<Content> {
        let content: Content

        init(_ content: Content) { self.content = content }
    }

    private typealias Function = ([Value]) throws -> Value
    private typealias Order = (ArraySlice<UInt8>, ArraySlice<UInt8>) -> Bool

    /// Adds a function to SQL. An error that it throws ends the statement with the error's description.
    package func define(_ name: String, argumentCounts: ClosedRange<Int32>, _ body: @escaping ([Value]) throws -> Value)
    {
        for count in argumentCounts {
            sqlite3_create_function_v2(
                handle, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                Unmanaged.passRetained(Box<Function>(body)).toOpaque(),
                { Database.call(in: $0, with: UnsafeBufferPointer(start: $2, count: Int($1)).map(Value.init)) }, nil,
                nil,
                { $0.map { Unmanaged<AnyObject>.fromOpaque($0).release() } })
        }
    }

    /// Adds an order of text, in which only the same bytes are equal.
    package func defineCollation(_ name: String, _ precedes: @escaping (ArraySlice<UInt8>, ArraySlice<UInt8>) -> Bool) {
        sqlite3_create_collation_v2(
            handle, name, SQLITE_UTF8, Unmanaged.passRetained(Box<Order>(precedes)).toOpaque(),
            { box, leftCount, left, rightCount, right in
                let left = ArraySlice(UnsafeRawBufferPointer(start: left, count: Int(leftCount)))
                let right = ArraySlice(UnsafeRawBufferPointer(start: right, count: Int(rightCount)))
                guard left != right, let box else { return 0 }
                return Unmanaged<Box<Order>>.fromOpaque(box).takeUnretainedValue().content(left, right) ? -1 : 1
            }, { $0.map { Unmanaged<AnyObject>.fromOpaque($0).release() } })
    }

    private static func call(in context: OpaquePointer?, with arguments: [Value]) {
        do {
            switch try Unmanaged<Box<Function>>.fromOpaque(sqlite3_user_data(context)).takeUnretainedValue().content(
                arguments)
            {
            case .null: sqlite3_result_null(context)
            case .integer(let number): sqlite3_result_int64(context, Int64(number))
            case .real(let number): sqlite3_result_double(context, number)
            case .text(let text):
                sqlite3_result_text(context, text, Int32(clamping: text.utf8.count), Statement.copying)
            case .blob(let bytes): sqlite3_result_blob(context, bytes, Int32(clamping: bytes.count), Statement.copying)
            }
        } catch {
            sqlite3_result_error(context, "\(error)", -1)
        }
    }
}
