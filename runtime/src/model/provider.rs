//! The requests and responses of each API.

use serde_json::{Value, json};

use super::{ModelConfig, Provider, prompt::Prompt};

/// The reply is a few dozen tokens, but a reasoning model's thoughts count against this too.
const MOST_OUTPUT_TOKENS: u32 = 2048;
const ANTHROPIC_VERSION: &str = "2026-10-21";

/// How much a request asks of the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// With the reply's schema, and no randomness where that can be asked for.
    Constrained,
    /// Without those, since some models answer them with status 400.
    Plain,
}

impl Provider {
    pub(super) fn endpoint(self, base: &str) -> String {
        let path = match self {
            Self::OpenAi => "/chat/completions",
            // Anthropic's own clients take the base without its version.
            Self::Anthropic if base.ends_with("/v1") || base.ends_with("/messages") => "/messages",
            Self::Anthropic => "/v1/messages",
        };
        format!("{}{path}", base.strip_suffix(path).unwrap_or(base))
    }

    pub(super) fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let version = (self == Self::Anthropic).then(|| ("anthropic-version", ANTHROPIC_VERSION.into()));
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().chain(version).collect()
    }

    /// The model's text in a successful response, or why it has none.
    pub(super) fn text(self, response: &Value) -> Result<String, String> {
        let (stop, text) = match self {
            Self::OpenAi => {
                let choice = &response["choices"][0];
                if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|text| !text.is_empty()) {
                    return Err(format!("it refused: {refusal}"));
                }
                (&choice["finish_reason"], choice["message"]["content"].as_str().unwrap_or_default().to_owned())
            }
            Self::Anthropic => {
                let blocks = response["content"].as_array().into_iter().flatten();
                let texts = blocks.filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
                (&response["stop_reason"], texts.collect())
            }
        };
        match stop.as_str() {
            Some("refusal" | "content_filter") => Err("it refused".into()),
            Some("length" | "max_tokens") => Err("its reply was cut off at the token limit".into()),
            Some("stop" | "end_turn") | None if !text.is_empty() => Ok(text),
            Some(other) if !text.is_empty() => Err(format!("it stopped early ({other})")),
            _ => Err(error_message(response).unwrap_or("the server's response holds no reply").into()),
        }
    }

    /// The input and output tokens that a response reports.
    pub(super) fn tokens(self, response: &Value) -> [Option<u64>; 2] {
        let keys = match self {
            Self::OpenAi => ["prompt_tokens", "completion_tokens"],
            Self::Anthropic => ["input_tokens", "output_tokens"],
        };
        keys.map(|key| response["usage"][key].as_u64())
    }
}

pub(super) fn request(config: &ModelConfig, prompt: &Prompt, form: Form) -> Value {
    let user = json!({"role": "user", "content": prompt.data});
    let mut body = match config.provider {
        Provider::OpenAi => json!({
            "messages": [{"role": "system", "content": prompt.instructions}, user],
            "max_completion_tokens": MOST_OUTPUT_TOKENS,
        }),
        Provider::Anthropic => {
            json!({"system": prompt.instructions, "messages": [user], "max_tokens": MOST_OUTPUT_TOKENS})
        }
    };
    body["model"] = json!(config.model);
    match (form, config.provider) {
        (Form::Plain, _) => {}
        (Form::Constrained, Provider::OpenAi) => {
            let schema = json!({"name": "choice", "strict": true, "schema": prompt.schema()});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
            body["temperature"] = json!(0);
        }
        (Form::Constrained, Provider::Anthropic) => {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": prompt.schema()}});
        }
    }
    body
}

/// The message of an error response. Gemini wraps its error in a list, and some servers give a string.
pub(super) fn error_message(response: &Value) -> Option<&str> {
    let error = &response.get(0).unwrap_or(response)["error"];
    error["message"].as_str().or(error.as_str()).or(response["message"].as_str())
}

/// Whether a 429 means that the account has run out, which no retry cures.
pub(super) fn is_out_of_credit(response: &Value) -> bool {
    response["error"]["code"] == "insufficient_quota"
}
