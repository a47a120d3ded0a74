//! The requests and responses of each API.

use serde_json::{Value, json};

use super::{ModelConfig, Provider, dialect::Dialect, prompt::Prompt};

/// The reply is a few dozen tokens, but a reasoning model's thoughts count against this too.
const MOST_OUTPUT_TOKENS: u32 = 2048;
const ANTHROPIC_VERSION: &str = "2026-10-21";

impl Provider {
    pub(super) fn endpoint(self, url: &str) -> String {
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let base = base.trim_end_matches('/');
        let path = match self {
            Self::OpenAi => "/chat/completions",
            // Anthropic's own clients take the base without its version.
            Self::Anthropic if base.ends_with("/v1") || base.ends_with("/messages") => "/messages",
            Self::Anthropic => "/v1/messages",
        };
        format!("{}{path}{query}", base.strip_suffix(path).unwrap_or(base))
    }

    /// The model's text in a successful response, or why it has none.
    pub(super) fn text(self, response: &Value) -> Result<String, String> {
        let (stop, text) = match self {
            Self::OpenAi => {
                let choice = &response["choices"][0];
                if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|text| !text.is_empty()) {
                    return Err(format!("it refused: {refusal}"));
                }
                (&choice["finish_reason"], text_of(&choice["message"]["content"]))
            }
            Self::Anthropic => (&response["stop_reason"], text_of(&response["content"])),
        };
        match stop.as_str() {
            Some("refusal" | "content_filter") => Err("it refused".into()),
            Some("length" | "model_length" | "max_tokens") => Err("its reply was cut off at the token limit".into()),
            Some("stop" | "end_turn") | None if !text.is_empty() => Ok(text),
            Some(other) if !text.is_empty() => Err(format!("it stopped early ({other})")),
            _ => Err(error_message(response).unwrap_or_else(|| "the server's response holds no reply".into())),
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

/// A string, or the text blocks of a list that may also hold a reasoning model's thoughts.
fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect()
}

pub(super) fn headers(config: &ModelConfig, key: Option<&str>) -> Vec<(&'static str, String)> {
    let bearer = key.map(|key| ("authorization", format!("Bearer {key}")));
    // Azure's dated API reads a bearer as a sign-in token, and a key from a header of its own.
    let azure = key.filter(|_| config.url.contains("?api-version=")).map(|key| ("api-key", key.to_owned()));
    let version = (config.provider == Provider::Anthropic).then(|| ("anthropic-version", ANTHROPIC_VERSION.into()));
    [bearer, azure, version].into_iter().flatten().collect()
}

pub(super) fn request(config: &ModelConfig, prompt: &Prompt, dialect: Dialect) -> Value {
    let user = json!({"role": "user", "content": prompt.data});
    let mut body = match config.provider {
        Provider::OpenAi => json!({"messages": [{"role": "system", "content": prompt.instructions}, user]}),
        Provider::Anthropic => json!({"system": prompt.instructions, "messages": [user]}),
    };
    body["model"] = json!(config.model);
    if let Some(limit) = dialect.limit {
        body[limit.parameter()] = json!(MOST_OUTPUT_TOKENS);
    }
    if dialect.temperature {
        body["temperature"] = json!(0);
    }
    match config.provider {
        _ if !dialect.schema => {}
        Provider::OpenAi => {
            let schema = json!({"name": "choice", "strict": true, "schema": prompt.schema()});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        Provider::Anthropic => {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": prompt.schema()}});
        }
    }
    body
}

/// The message of an error response. Gemini wraps its error in a list, some servers give a string, and
/// Mistral gives the findings of its validator.
pub(super) fn error_message(response: &Value) -> Option<String> {
    let error = &response.get(0).unwrap_or(response)["error"];
    let places = [&error["message"], error, &response["message"], &response["detail"]];
    let message = places.into_iter().find(|message| !message.is_null())?;
    Some(message.as_str().map_or_else(|| message.to_string(), String::from))
}

/// Whether a 429 means that the account has run out, which no retry cures.
pub(super) fn is_out_of_credit(response: &Value) -> bool {
    response["error"]["code"] == "insufficient_quota"
}
