//! Panics on request, keeps state, and uses host services.

use tenon::{Call, Json, Plugin, Result, Tool};

fn pick(call: &Call) -> Result<String> {
    Ok(["Oban", "Wick"][call.integer("index")? as usize].into())
}

fn count(call: &Call) -> Result<String> {
    let count = call.with_state(|count: &mut u32| {
        *count += 1;
        *count
    });
    let name = || ("name", Json::from("count"));
    call.request("property.set", &Json::object([name(), ("value", Json::Number(count.to_string()))]))?;
    Ok(call.request("property.get", &Json::object([name()]))?.to_string())
}

fn embed(call: &Call) -> Result<String> {
    let result = call.embed(&[call.string("text")?, "ab"])?;
    Ok(result.vectors.concat().iter().fold(result.model, |line, number| format!("{line} {number:?}")))
}

fn plugin() -> Plugin {
    let picker = Tool::new("pick", "Pick a port.", pick).integer("index", "Which.");
    let embedder = Tool::new("embed", "Embed a text.", embed).string("text", "Any.");
    Plugin::new("panicky").tool(picker).tool(embedder).tool(Tool::new("count", "Count calls.", count))
}

tenon::export!(plugin);
