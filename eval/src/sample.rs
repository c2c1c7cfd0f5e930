//! A question for the program, with its right answer.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub language: String,
    /// For bytes, the encodings that they are in. For garbled text, the one it was written in and then those
    /// it was read in. Empty for healthy text.
    pub encodings: Vec<&'static str>,
    /// What the program is given: legacy bytes to detect, or UTF-8 to mend.
    pub input: Vec<u8>,
    /// What it should make of them.
    pub text: String,
}

impl Sample {
    pub fn new(language: &str, encodings: &[&'static str], input: impl Into<Vec<u8>>, text: String) -> Self {
        Self { language: language.to_owned(), encodings: encodings.to_vec(), input: input.into(), text }
    }

    pub fn healthy(language: &str, text: String) -> Self {
        Self::new(language, &[], text.clone(), text)
    }

    /// Such as `tr windows-1254>windows-1252`.
    pub fn origin(&self) -> String {
        format!("{} {}", self.language, self.encodings.join(">"))
    }

    /// One line of JSON. The input is `hex` if it is bytes to detect, and else `input`.
    pub fn to_json(&self, group: &str, is_bytes: bool) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Line<'a> {
            group: &'a str,
            language: &'a str,
            encodings: &'a [&'a str],
            #[serde(skip_serializing_if = "Option::is_none")]
            hex: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            input: Option<&'a str>,
            text: &'a str,
        }
        serde_json::to_string(&Line {
            group,
            language: &self.language,
            encodings: &self.encodings,
            hex: is_bytes.then(|| hex::encode(&self.input)),
            input: str::from_utf8(&self.input).ok().filter(|_| !is_bytes),
            text: &self.text,
        })
    }
}
