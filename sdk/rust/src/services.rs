use crate::{Call, Json, Result};
use std::path::Path;

/// What a program left behind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProgramResult {
    /// Its exit status.
    pub status: i64,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub errors: String,
}

/// A server's response.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Response {
    /// The HTTP status.
    pub status: i64,
    /// An object of the headers, by their names in lower case.
    pub headers: Json,
    /// The body, which is empty if it is not UTF-8.
    pub text: String,
}

/// The vectors of some texts. Each has a length of 1, so the dot product of two is their cosine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embeddings {
    /// Names what made the vectors. Store it with them, since those of two models cannot be compared.
    pub model: String,
    /// One for each text, in order.
    pub vectors: Vec<Vec<f32>>,
}

impl Call<'_> {
    /// The plugin's private folder, if it [stores data](crate::Plugin::stores_data).
    pub fn data_folder(&self) -> Result<&Path> {
        Ok(Path::new(
            self.session.settings.get("data").as_str().ok_or("The plugin does not declare that it stores data.")?,
        ))
    }

    /// Runs a program that the plugin declares, in the plugin's sandbox. No shell reads the arguments.
    pub fn run(&self, program: &str, arguments: &[&str], input: &str) -> Result<ProgramResult> {
        let arguments = Json::Array(arguments.iter().map(|&word| word.into()).collect());
        let parameters = Json::object([("program", program.into()), ("arguments", arguments), ("input", input.into())]);
        let result = self.request("program.run", &parameters)?;
        Ok(ProgramResult { status: status(&result), output: text(&result, "output"), errors: text(&result, "errors") })
    }

    /// Has the host make an HTTP request to a host that the plugin declares. Any status counts as a response.
    pub fn fetch(&self, method: &str, url: &str, headers: &[(&str, &str)], body: Option<&str>) -> Result<Response> {
        let headers = Json::object(headers.iter().map(|&(name, value)| (name, value.into())));
        let body = body.map_or(Json::Null, Json::from);
        let parameters =
            Json::object([("method", method.into()), ("url", url.into()), ("headers", headers), ("body", body)]);
        let result = self.request("http.request", &parameters)?;
        Ok(Response { status: status(&result), headers: result.get("headers").clone(), text: text(&result, "body") })
    }

    /// Has the host's embedding model turn up to 512 texts into vectors. It fails if there is none.
    pub fn embed(&self, texts: &[&str]) -> Result<Embeddings> {
        let texts = Json::Array(texts.iter().map(|&text| text.into()).collect());
        let result = self.request("text.embed", &Json::object([("texts", texts)]))?;
        let vector = |json| items(json).iter().map(|number| number.as_f64().unwrap_or_default() as f32).collect();
        let vectors = items(result.get("vectors")).iter().map(vector).collect();
        Ok(Embeddings { model: text(&result, "model"), vectors })
    }

    /// Adds an image to the call's output. `media_type` is one such as `image/png`.
    pub fn attach_image(&self, media_type: &str, bytes: &[u8]) -> Result<()> {
        let parameters = Json::object([("type", media_type.into()), ("base64", Json::String(base64(bytes)))]);
        self.request("output.image", &parameters).map(drop)
    }
}

/// Text as one part of a URL, whatever characters it has.
pub fn escape(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}

fn status(result: &Json) -> i64 {
    result.get("status").as_i64().unwrap_or_default()
}

fn text(result: &Json, key: &str) -> String {
    result.get(key).as_str().unwrap_or_default().to_owned()
}

fn items(list: &Json) -> &[Json] {
    match list {
        Json::Array(items) => items,
        _ => &[],
    }
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for part in bytes.chunks(3) {
        let group = (0..3).fold(0, |group, index| (group << 8) | usize::from(part.get(index).copied().unwrap_or(0)));
        for index in 0..4 {
            text.push(if index <= part.len() { char::from(DIGITS[(group >> (18 - 6 * index)) & 63]) } else { '=' });
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn pads_base64() {
        assert_eq!([&b"M"[..], b"Ma", b"Man"].map(super::base64), ["TQ==", "TWE=", "TWFu"]);
    }
}
