use crate::{Json, Tool};

/// A named set of tools, and what they need from the user.
#[derive(Default)]
pub struct Plugin {
    pub(crate) tools: Vec<Tool>,
    name: String,
    description: String,
    instructions: String,
    config: Vec<(String, Json)>,
    secrets: Vec<Json>,
    read: Vec<Json>,
    write: Vec<Json>,
    network: bool,
}

impl Plugin {
    /// Makes a plugin without tools.
    pub fn new(name: &str) -> Plugin {
        Plugin { name: name.into(), ..Plugin::default() }
    }

    /// Says what the plugin is for.
    pub fn description(mut self, description: &str) -> Plugin {
        self.description = description.into();
        self
    }

    /// Gives a sentence or two that the model reads along with the tools.
    pub fn instructions(mut self, instructions: &str) -> Plugin {
        self.instructions = instructions.into();
        self
    }

    /// Adds a tool.
    pub fn tool(mut self, tool: Tool) -> Plugin {
        self.tools.push(tool);
        self
    }

    /// Declares a setting. Without a default, the user must give it.
    pub fn setting(mut self, key: &str, description: &str, default: Option<&str>) -> Plugin {
        let default = default.map(|value| ("default", value.into()));
        self.config.push((key.into(), Json::object([("description", description.into())].into_iter().chain(default))));
        self
    }

    /// Declares a secret, by the name of its environment variable.
    pub fn secret(mut self, name: &str) -> Plugin {
        self.secrets.push(name.into());
        self
    }

    /// Declares a file or folder that the tools read. `{key}` stands for a setting's value.
    pub fn reads(mut self, path: &str) -> Plugin {
        self.read.push(path.into());
        self
    }

    /// Declares a file or folder that the tools write. `{key}` stands for a setting's value.
    pub fn writes(mut self, path: &str) -> Plugin {
        self.write.push(path.into());
        self
    }

    /// Declares that the tools use the network.
    pub fn uses_network(mut self) -> Plugin {
        self.network = true;
        self
    }

    pub(crate) fn manifest(&self) -> Json {
        let permissions = Json::object([
            ("read", Json::Array(self.read.clone())),
            ("write", Json::Array(self.write.clone())),
            ("network", Json::Bool(self.network)),
        ]);
        Json::object([
            ("name", self.name.as_str().into()),
            ("description", self.description.as_str().into()),
            ("instructions", self.instructions.as_str().into()),
            ("concurrent", Json::Bool(true)),
            ("config", Json::Object(self.config.clone())),
            ("secrets", Json::Array(self.secrets.clone())),
            ("permissions", permissions),
            ("tools", Json::Array(self.tools.iter().map(Tool::manifest).collect())),
        ])
    }
}
