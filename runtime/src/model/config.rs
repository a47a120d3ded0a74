//! One `[[llm]]` table of `heal.toml`.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de::Error};

/// The API that a server speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Chat Completions, which many servers besides OpenAI's speak.
    OpenAi,
    /// Anthropic's Messages.
    Anthropic,
}

/// A model that may be asked when the engine is unsure.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// The API that the server speaks.
    pub provider: Provider,
    /// The API's base, such as `http://127.0.0.1:8080/v1`, with Azure's `?api-version=` where it needs one.
    #[serde(deserialize_with = "base_url")]
    pub url: String,
    /// The model's name on that server.
    pub model: String,
    /// The environment variable that holds the key.
    #[serde(default, deserialize_with = "variable_name")]
    pub api_key_env: Option<String>,
    /// How long one question may take, with its retries.
    #[serde(default = "default_timeout_ms")]
    pub timeout_ms: u64,
    /// How many questions one run may ask.
    #[serde(default = "default_max_calls")]
    pub max_calls: usize,
}

impl ModelConfig {
    /// How long one question may take: `timeout_ms`, up to an hour.
    pub fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms).min(Duration::from_secs(3600))
    }
}

fn default_timeout_ms() -> u64 {
    30_000
}

fn default_max_calls() -> usize {
    20
}

// Neither message repeats the value, which may be a key in the wrong place.

fn base_url<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let url = String::deserialize(deserializer)?;
    let url = url.trim().trim_end_matches('/');
    let web = |scheme: &str| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let Some((scheme, rest)) = url.split_once("://").filter(|(scheme, _)| web(scheme)) else {
        return Err(D::Error::custom("`url` must start with http:// or https://, as in \"http://127.0.0.1:8080/v1\""));
    };
    let is_version = |query: &str| query.starts_with("api-version=") && !query.contains('&');
    let fault = match rest.split_once('?') {
        _ if rest.contains('@') => {
            "must hold no credentials: put the key in the environment and name it with `api_key_env`"
        }
        _ if rest.contains('#') => "must hold no fragment: remove the `#` and what follows it",
        Some((_, query)) if !is_version(query) => {
            "may have no query but `?api-version=…`: a key goes in the environment, named with `api_key_env`"
        }
        _ => return Ok(format!("{}://{rest}", scheme.to_ascii_lowercase())),
    };
    Err(D::Error::custom(format!("`url` {fault}")))
}

fn variable_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err(D::Error::custom(
            "`api_key_env` takes the name of an environment variable, such as \"OPENAI_API_KEY\", not the key itself",
        ));
    }
    Ok(Some(name))
}
