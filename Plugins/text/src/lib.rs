//! Tools for the work on text that language models do badly: counting and exact changes.

use tenon::{Call, Plugin, Result, Tool};

fn count_text(call: &Call) -> Result<String> {
    let text = call.string("text")?;
    let count = match call.string("unit")? {
        "words" => text.split_whitespace().count(),
        "lines" => text.lines().count(),
        _ => text.chars().count(),
    };
    Ok(count.to_string())
}

fn count_matches(call: &Call) -> Result<String> {
    let find = call.string("find")?.to_lowercase();
    if find.is_empty() {
        return Err("find must not be empty.".into());
    }
    Ok(call.string("text")?.to_lowercase().matches(&find).count().to_string())
}

fn transform_text(call: &Call) -> Result<String> {
    let text = call.string("text")?;
    Ok(match call.string("operation")? {
        "uppercase" => text.to_uppercase(),
        "lowercase" => text.to_lowercase(),
        _ => text.chars().rev().collect(),
    })
}

fn plugin() -> Plugin {
    Plugin::new("text")
        .description("Counts and changes text exactly.")
        .instructions("Count words and letters with a tool, and give it the text itself, never the name of a file.")
        .tool(
            Tool::new("count_text", "Count the words, characters or lines in a text.", count_text)
                .string("text", "The text.")
                .choice("unit", &["words", "characters", "lines"])
                .only_reads()
                .example(r#"{"text": "high water at Oban", "unit": "words"}"#, "4"),
        )
        .tool(
            Tool::new("count_matches", "Count how often a letter or word occurs in a text.", count_matches)
                .string("text", "The text.")
                .string("find", "What to count.")
                .only_reads()
                .example(r#"{"text": "Mississippi", "find": "s"}"#, "4"),
        )
        .tool(
            Tool::new("transform_text", "Change the case of a text, or reverse it.", transform_text)
                .string("text", "The text.")
                .choice("operation", &["uppercase", "lowercase", "reverse"])
                .only_reads()
                .example(r#"{"text": "straße", "operation": "uppercase"}"#, "STRASSE"),
        )
}

tenon::export!(plugin);
