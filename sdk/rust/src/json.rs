use std::fmt::{self, Write};

/// A JSON value. Objects keep their order and numbers keep their text, so nothing is rounded on the way through.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// `null`, which also stands for a missing member.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, as it was written.
    Number(String),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object's members, in order.
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Parses a document, or returns `None` if it is not JSON.
    pub fn parse(text: &str) -> Option<Json> {
        let mut parser = Parser { rest: text };
        let value = parser.value(0)?;
        parser.rest.trim().is_empty().then_some(value)
    }

    /// Makes an object.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
        Json::Object(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// An object's member, or `Null`.
    pub fn get(&self, key: &str) -> &Json {
        let Json::Object(members) = self else { return &Json::Null };
        members.iter().find(|member| member.0 == key).map_or(&Json::Null, |member| &member.1)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Json::String(text) => Some(text),
            _ => None,
        }
    }

    /// The nearest float, if this is a number.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Json::Number(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The value, if this is a whole number that fits. JSON Schema counts `3.0` as an integer, and so does this.
    pub fn as_i64(&self) -> Option<i64> {
        const EXACT_LIMIT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let Json::Number(text) = self else { return None };
        let whole = || self.as_f64().filter(|value| value.fract() == 0.0 && value.abs() < EXACT_LIMIT);
        text.parse().ok().or_else(|| whole().map(|value| value as i64))
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::String(text.into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Json::Null => out.write_str("null"),
            Json::Bool(value) => write!(out, "{value}"),
            Json::Number(text) => out.write_str(text),
            Json::String(text) => write_string(out, text),
            Json::Array(items) => {
                out.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", comma(index))?;
                }
                out.write_char(']')
            }
            Json::Object(members) => {
                out.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    out.write_str(comma(index))?;
                    write_string(out, key)?;
                    write!(out, ":{value}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn write_string(out: &mut fmt::Formatter, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\0'..='\x1f' => write!(out, "\\u{:04x}", character as u32)?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    const MAXIMUM_DEPTH: usize = 512;

    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(token)?;
        Some(())
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > Self::MAXIMUM_DEPTH {
            return None;
        }
        self.rest = self.rest.trim_start();
        match self.rest.chars().next()? {
            'n' => self.take("null").map(|()| Json::Null),
            't' => self.take("true").map(|()| Json::Bool(true)),
            'f' => self.take("false").map(|()| Json::Bool(false)),
            '"' => self.string().map(Json::String),
            '[' => self.list("[", "]", |parser| parser.value(depth + 1)).map(Json::Array),
            '{' => self.list("{", "}", |parser| parser.member(depth + 1)).map(Json::Object),
            _ => self.number(),
        }
    }

    fn list<T>(&mut self, open: &str, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.take(open)?;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self, depth: usize) -> Option<(String, Json)> {
        let key = self.string()?;
        self.take(":")?;
        Some((key, self.value(depth)?))
    }

    fn number(&mut self) -> Option<Json> {
        let length = self.rest.bytes().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        text.parse::<f64>().ok().map(|_| Json::Number(text.into()))
    }

    fn string(&mut self) -> Option<String> {
        self.take("\"")?;
        let mut characters = self.rest.chars();
        let mut units: Vec<u16> = Vec::new();
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => units.push(escaped_unit(&mut characters)?),
                other => units.extend_from_slice(other.encode_utf16(&mut [0; 2])),
            }
        }
        self.rest = characters.as_str();
        String::from_utf16(&units).ok()
    }
}

fn escaped_unit(characters: &mut std::str::Chars) -> Option<u16> {
    match characters.next()? {
        'u' => u16::from_str_radix(&characters.take(4).collect::<String>(), 16).ok(),
        'b' => Some(0x08),
        't' => Some(0x09),
        'n' => Some(0x0A),
        'f' => Some(0x0C),
        'r' => Some(0x0D),
        literal @ ('"' | '\\' | '/') => Some(literal as u16),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn keeps_order_and_digits() {
        let text = r#"{"z":[9007199254740993,true,null],"a":"é\"\u000a"}"#;
        assert_eq!(Json::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn joins_surrogate_pairs() {
        assert_eq!(Json::parse(r#""\uD83C\uDF0A""#), Some("🌊".into()));
    }

    #[test]
    fn refuses_broken_documents() {
        for text in ["", "{", "[1,]", "[1 2]", r#""\uD83C""#, "1 1", &"[".repeat(100_000)] {
            assert_eq!(Json::parse(text), None);
        }
    }
}
