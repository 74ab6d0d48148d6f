use crate::{Call, Json, Preview, Result};

/// A function that a model can call, with the description and arguments that the model sees.
pub struct Tool {
    pub(crate) name: String,
    pub(crate) run: fn(&Call) -> Result<String>,
    pub(crate) preview: Option<fn(&Call) -> Result<Preview>>,
    pub(crate) undo: Option<fn(&Call) -> Result<String>>,
    description: String,
    properties: Vec<(String, Json)>,
    required: Vec<Json>,
    examples: Vec<Json>,
    changes_state: bool,
    only_reads: bool,
}

impl Tool {
    /// Makes a tool without arguments. Add them with the methods below.
    pub fn new(name: &str, description: &str, run: fn(&Call) -> Result<String>) -> Tool {
        Tool {
            name: name.into(),
            run,
            preview: None,
            undo: None,
            description: description.into(),
            properties: Vec::new(),
            required: Vec::new(),
            examples: Vec::new(),
            changes_state: false,
            only_reads: false,
        }
    }

    /// Adds a string argument.
    pub fn string(self, name: &str, description: &str) -> Tool {
        self.scalar("string", name, description)
    }

    /// Adds an integer argument.
    pub fn integer(self, name: &str, description: &str) -> Tool {
        self.scalar("integer", name, description)
    }

    /// Adds a number argument.
    pub fn number(self, name: &str, description: &str) -> Tool {
        self.scalar("number", name, description)
    }

    /// Adds a Boolean argument.
    pub fn boolean(self, name: &str, description: &str) -> Tool {
        self.scalar("boolean", name, description)
    }

    /// Adds an argument that is one of a few strings.
    pub fn choice(self, name: &str, choices: &[&str]) -> Tool {
        let choices = Json::Array(choices.iter().map(|&choice| choice.into()).collect());
        self.property(name, Json::object([("type", "string".into()), ("enum", choices)]))
    }

    /// Adds an argument of any shape, given as JSON Schema. Panics if `schema` is not JSON.
    pub fn argument(self, name: &str, schema: &str) -> Tool {
        self.property(name, literal(schema))
    }

    /// Lets the model leave out the argument that was added last.
    pub fn optional(mut self) -> Tool {
        let last = self.properties.last().map(|property| property.0.as_str());
        self.required.retain(|name| name.as_str() != last);
        self
    }

    /// Adds a call and its output, for `tenon test` to check. Panics if `arguments` is not JSON.
    pub fn example(mut self, arguments: &str, output: &str) -> Tool {
        self.examples.push(Json::object([("arguments", literal(arguments)), ("output", output.into())]));
        self
    }

    /// Marks the tool as one that changes things, so that the user is asked before it runs.
    pub fn changes_state(mut self) -> Tool {
        self.changes_state = true;
        self
    }

    /// Says what a call would do, for the user to approve. `preview` gets the call's arguments, and changes nothing.
    pub fn preview(mut self, preview: fn(&Call) -> Result<Preview>) -> Tool {
        self.preview = Some(preview);
        self
    }

    /// Reverts a change. `undo` gets what the call [kept](Call::keep_undo) as its arguments. It should succeed if the
    /// change was never made or is reverted already, and fail if later work would be lost.
    pub fn undo(mut self, undo: fn(&Call) -> Result<String>) -> Tool {
        self.undo = Some(undo);
        self
    }

    /// Promises that a call changes nothing. Without this or `changes_state`, its effect is unknown.
    pub fn only_reads(mut self) -> Tool {
        self.only_reads = true;
        self
    }

    fn scalar(self, kind: &str, name: &str, description: &str) -> Tool {
        self.property(name, Json::object([("type", kind.into()), ("description", description.into())]))
    }

    fn property(mut self, name: &str, schema: Json) -> Tool {
        self.properties.push((name.into(), schema));
        self.required.push(name.into());
        self
    }

    pub(crate) fn manifest(&self) -> Json {
        let parameters = Json::object([
            ("type", "object".into()),
            ("properties", Json::Object(self.properties.clone())),
            ("required", Json::Array(self.required.clone())),
            ("additionalProperties", Json::Bool(false)),
        ]);
        Json::object([
            ("name", self.name.as_str().into()),
            ("description", self.description.as_str().into()),
            ("parameters", parameters),
            ("changes_state", Json::Bool(self.changes_state)),
            ("preview", Json::Bool(self.preview.is_some())),
            ("undo", Json::Bool(self.undo.is_some())),
            ("only_reads", Json::Bool(self.only_reads)),
            ("examples", Json::Array(self.examples.clone())),
        ])
    }
}

pub(crate) fn literal(text: &str) -> Json {
    Json::parse(text).unwrap_or_else(|| panic!("this is not JSON: {text}"))
}
