//! Which optional parameters a server takes, learned from its refusals and kept for the next question.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ModelConfig, Provider};

/// By [`server_key`], each dialect that has had an answer in this process.
static LEARNED: Mutex<BTreeMap<String, Dialect>> = Mutex::new(BTreeMap::new());

/// What a request asks of the server besides its messages.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Dialect {
    pub limit: Option<Limit>,
    /// Whether it asks for no randomness.
    pub temperature: bool,
    /// Whether it holds the reply to a JSON Schema.
    pub schema: bool,
}

/// The name of the limit on a reply's length.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Limit {
    /// Tried first, since a server that dislikes it says so. Ollama passes over the other in silence.
    MaxTokens,
    /// The only one that OpenAI's reasoning models take.
    MaxCompletionTokens,
}

impl Limit {
    pub fn parameter(self) -> &'static str {
        match self {
            Self::MaxTokens => "max_tokens",
            Self::MaxCompletionTokens => "max_completion_tokens",
        }
    }
}

impl Dialect {
    /// What this model last answered to, or else everything that its API has.
    pub fn of(model: &ModelConfig) -> Self {
        let learned = LEARNED.lock().unwrap_or_else(PoisonError::into_inner).get(&server_key(model)).copied();
        let temperature = model.provider == Provider::OpenAi;
        learned.unwrap_or(Self { limit: Some(Limit::MaxTokens), temperature, schema: true })
    }

    pub fn learn(self, model: &ModelConfig) {
        LEARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(server_key(model), self);
    }

    /// Gives up what a refusal names, or the temperature and the schema where it names nothing.
    /// `None` when nothing is left to give up.
    pub fn after(self, provider: Provider, refusal: &Value) -> Option<Self> {
        // Servers put the parameter's name in a field, a path or a sentence.
        let text = refusal.to_string().to_lowercase();
        let limit = match self.limit {
            // Anthropic's API requires its limit.
            Some(limit) if provider == Provider::OpenAi && text.contains(limit.parameter()) => {
                (limit == Limit::MaxTokens).then_some(Limit::MaxCompletionTokens)
            }
            kept => kept,
        };
        let names_schema = ["response_format", "output_config", "schema"].iter().any(|name| text.contains(name));
        let temperature = self.temperature && !text.contains("temperature");
        let without_named = Self { limit, temperature, schema: self.schema && !names_schema };
        [without_named, Self { temperature: false, schema: false, ..self }].into_iter().find(|next| *next != self)
    }
}

/// Names a model on its server, in a form that suits a file's name.
pub(super) fn server_key(model: &ModelConfig) -> String {
    healing_locator_engine::digest(&format!("{:?}", (model.provider, &model.url, &model.model)))
}
