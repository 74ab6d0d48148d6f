//! Panics on request, keeps state, and uses a host service.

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

fn plugin() -> Plugin {
    let picker = Tool::new("pick", "Pick a port.", pick).integer("index", "Which.");
    Plugin::new("panicky").tool(picker).tool(Tool::new("count", "Count calls.", count))
}

tenon::export!(plugin);
